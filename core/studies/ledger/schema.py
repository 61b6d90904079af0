"""The ledger's tables. Never edit a migration that has shipped: add one."""

_PERMANENT = "\n".join(
    f"CREATE TRIGGER {table}_no_{name} BEFORE {event} ON {table} "
    "BEGIN SELECT RAISE(ABORT, 'budgets and charges are permanent'); END;"
    for table, name, event in (
        ("studies", "change", "UPDATE OF unit, epsilon, delta, needs_approval"),
        ("studies", "delete", "DELETE"),
        ("charges", "change", "UPDATE OF study, epsilon, delta, published"),
        ("charges", "delete", "DELETE"),
        ("charged", "change", "UPDATE"),
        ("charged", "delete", "DELETE"),
        ("files", "change", "UPDATE"),
        ("files", "delete", "DELETE"),
    )
)

# ε and δ are exact fractions in text. Terms, setting, source, published, scores, evidence and days are JSON.
MIGRATIONS = [
    f"""
    CREATE TABLE secrets (name TEXT PRIMARY KEY, value BLOB NOT NULL);
    INSERT INTO secrets VALUES ('fingerprints', randomblob(32));
    CREATE TABLE studies (
        id INTEGER PRIMARY KEY, name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE, unit TEXT NOT NULL,
        epsilon TEXT NOT NULL, delta TEXT NOT NULL, needs_approval INTEGER NOT NULL, terms TEXT NOT NULL,
        created TEXT NOT NULL, created_by TEXT NOT NULL);
    CREATE TABLE proposals (
        id INTEGER PRIMARY KEY, study INTEGER NOT NULL REFERENCES studies, number INTEGER NOT NULL,
        hash TEXT NOT NULL, created TEXT NOT NULL, created_by TEXT NOT NULL, terms TEXT NOT NULL,
        setting TEXT NOT NULL, source TEXT NOT NULL, evidence TEXT NOT NULL, UNIQUE (study, number));
    CREATE TABLE proposed (
        proposal INTEGER NOT NULL REFERENCES proposals, person TEXT NOT NULL, days TEXT NOT NULL,
        digest TEXT NOT NULL, PRIMARY KEY (proposal, person));
    CREATE TABLE amendments (proposal INTEGER NOT NULL REFERENCES proposals, created TEXT NOT NULL);
    CREATE TABLE approvals (
        proposal INTEGER PRIMARY KEY REFERENCES proposals, board TEXT NOT NULL, reference TEXT NOT NULL,
        date TEXT NOT NULL, recorded TEXT NOT NULL, recorded_by TEXT NOT NULL);
    CREATE TABLE charges (
        id INTEGER PRIMARY KEY, study INTEGER NOT NULL REFERENCES studies, kind TEXT NOT NULL,
        number INTEGER NOT NULL, epsilon TEXT NOT NULL, delta TEXT NOT NULL, created TEXT NOT NULL,
        created_by TEXT NOT NULL, recipients TEXT NOT NULL, proposal INTEGER UNIQUE REFERENCES proposals,
        setting TEXT NOT NULL, source TEXT NOT NULL, published TEXT NOT NULL, scores TEXT NOT NULL,
        evidence TEXT NOT NULL DEFAULT 'null', UNIQUE (study, kind, number));
    CREATE TABLE charged (
        charge INTEGER NOT NULL REFERENCES charges, person TEXT NOT NULL,
        PRIMARY KEY (charge, person));
    CREATE TABLE files (
        charge INTEGER NOT NULL REFERENCES charges, name TEXT NOT NULL, gzip BLOB NOT NULL,
        PRIMARY KEY (charge, name));
    CREATE TABLE attempts (study INTEGER NOT NULL REFERENCES studies, created TEXT NOT NULL, created_by TEXT NOT NULL);
    CREATE TABLE withdrawals (
        study INTEGER NOT NULL REFERENCES studies, person TEXT NOT NULL, created TEXT NOT NULL,
        created_by TEXT NOT NULL, erased INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (study, person));
    CREATE TABLE fingerprints (
        study INTEGER NOT NULL REFERENCES studies, person TEXT NOT NULL, mark INTEGER NOT NULL,
        PRIMARY KEY (study, person, mark)) WITHOUT ROWID;
    CREATE TABLE losses (entries INTEGER NOT NULL, created TEXT NOT NULL, created_by TEXT NOT NULL);
    CREATE TABLE successors (earlier TEXT NOT NULL, later TEXT NOT NULL, PRIMARY KEY (earlier, later));
    CREATE TABLE erasures (
        study INTEGER NOT NULL REFERENCES studies, person TEXT NOT NULL, dataset TEXT NOT NULL,
        pending INTEGER NOT NULL, PRIMARY KEY (study, person, dataset));
    {_PERMANENT.removesuffix(";")}
    """,
    # A study remembers its dataset: at first, that of its last proposal or charge. A corrected approval is kept.
    """
    ALTER TABLE studies ADD COLUMN dataset TEXT;
    UPDATE studies SET dataset = (
        SELECT json_extract(source, '$.dataset')
        FROM (SELECT id, study, created, source FROM proposals UNION ALL SELECT id, study, created, source FROM charges)
        WHERE study = studies.id ORDER BY created DESC, id DESC LIMIT 1);
    CREATE TABLE corrected_approvals (
        proposal INTEGER NOT NULL REFERENCES proposals, board TEXT NOT NULL, reference TEXT NOT NULL,
        date TEXT NOT NULL, recorded TEXT NOT NULL, recorded_by TEXT NOT NULL)
    """,
    # A board can decide otherwise than to approve. A request can wait for its study's budget.
    """
    ALTER TABLE approvals ADD COLUMN ruling TEXT NOT NULL DEFAULT 'approved';
    ALTER TABLE approvals ADD COLUMN conditions TEXT NOT NULL DEFAULT '';
    ALTER TABLE corrected_approvals ADD COLUMN ruling TEXT NOT NULL DEFAULT 'approved';
    ALTER TABLE corrected_approvals ADD COLUMN conditions TEXT NOT NULL DEFAULT '';
    CREATE TABLE drafts (folded TEXT PRIMARY KEY, name TEXT NOT NULL, terms TEXT NOT NULL, dataset TEXT)
    """,
    # A study or a draft, by its folded name, remembers its people and days.
    "CREATE TABLE day_choices (folded TEXT PRIMARY KEY, dataset TEXT NOT NULL, choice TEXT NOT NULL)",
    # Someone whose id was merged into another can still withdraw under it.
    """
    CREATE TABLE merged_ids (
        study INTEGER NOT NULL REFERENCES studies, person TEXT NOT NULL, kept TEXT NOT NULL,
        PRIMARY KEY (study, person))
    """,
]
