"""The tables of the queue. To change them, append a script."""

MIGRATIONS = [
    """
    CREATE TABLE jobs (
        key TEXT PRIMARY KEY, kind TEXT NOT NULL, payload TEXT NOT NULL, dataset TEXT NOT NULL,
        state TEXT NOT NULL DEFAULT 'queued', progress REAL NOT NULL DEFAULT 0, message TEXT NOT NULL DEFAULT '',
        started REAL NOT NULL DEFAULT 0, worker TEXT NOT NULL DEFAULT '');
    CREATE INDEX jobs_by_state ON jobs (state);
    CREATE TABLE wants (
        key TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE, owner TEXT NOT NULL, priority INTEGER NOT NULL,
        UNIQUE (key, owner));
    CREATE INDEX wants_in_order ON wants (priority);
    CREATE TABLE needs (key TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE, need TEXT NOT NULL, UNIQUE (key, need))
    """,
    """
    CREATE TABLE work (owner TEXT PRIMARY KEY, title TEXT NOT NULL, size INTEGER NOT NULL);
    CREATE INDEX wants_by_owner ON wants (owner);
    UPDATE wants SET priority = priority + 2 WHERE priority >= 2;
    UPDATE wants SET priority = 2, owner = 'started-' || owner WHERE owner GLOB 'tab-*-slow';
    UPDATE wants SET priority = 3, owner = 'started-' || owner WHERE owner GLOB 'tab-*-slow-attack'
        OR owner GLOB 'tab-*-audit';
    INSERT INTO work SELECT owner, iif(owner GLOB 'started-*', 'A run', 'A comparison') || ' started earlier', count(*)
        FROM wants WHERE owner GLOB 'started-*' OR owner GLOB 'comparison-????????????' GROUP BY owner
    """,
]
