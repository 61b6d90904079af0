"""Every limit of the product. docs/reference/limits.md states them for users."""

MEGABYTE = 1024**2
GIGABYTE = 1024**3

# Settings
MIN_EPSILON = 0.001
MAX_EPSILON = 1000.0
MIN_DELTA = 1e-12
MAX_DELTA = 1e-3
MAX_SEED = 2**53 - 1  # the largest whole number that survives JSON in every reader

# Importing
UPLOAD_BYTES = 2 * GIGABYTE  # uploads are held in memory; a larger export is read from its path
UNPACKED_BYTES = 500 * GIGABYTE
PACKING_RATIO = 500  # unpacked size over packed size; tables and exports stay far below it
PACKING_RATIO_FROM_BYTES = 32 * MEGABYTE  # anything smaller is harmless at any ratio
FILES = 200_000
ARCHIVE_DEPTH = 4
ROWS = 2_000_000_000
ROWS_AT_ONCE = 50_000_000  # of one person, or of one file that is read record by record: these are held in memory
PEOPLE = 200_000
ID_LENGTH = 200
COLUMNS = 2_000
LINE_LENGTH = 4 * MEGABYTE
DOCUMENT_BYTES = 256 * MEGABYTE  # one JSON document, which is parsed whole
DOCUMENT_DEPTH = 100  # levels of XML or JSON
DATABASE_BYTES = 1 * GIGABYTE  # a Health Connect export, which is opened in memory
WORKBOOK_BYTES = 1 * GIGABYTE  # unpacked
SHEET_CELLS = 30_000_000  # rows times columns, empty cells included
PEOPLE_TABLE_BYTES = 64 * MEGABYTE  # a table of people as text, which is read whole
PEOPLE_CELL_LENGTH = 200  # of a cell that is kept
STEP_RECORD_MINUTES = 120  # a longer record of Apple's is a total, and says nothing of any minute

# Background runs
CACHE_BYTES = 2 * GIGABYTE

# Datasets
DATASET_NAME_LENGTH = 80

# Generators that make new people
MAX_MADE_PERSON_DAYS = 7_000  # people × days made in one run: ten million rows
MAX_MADE_DAILY_ROWS = 350_000  # the same, where no measure comes from heart-rate readings

# Comparisons
MAX_COMPARISON_REPEATS = 500  # runs of one setting
MAX_COMPARISON_RUNS = 10_000  # in all, the fine sweep included

# Attacks and audits
MIN_ATTACK_ROUNDS = 2
MAX_ATTACK_ROUNDS = 500
MAX_ATTACK_PEOPLE = 500
MAX_ATTACK_TARGETS = 20_000  # people × rounds: the synthetic days are held in memory together
MAX_ATTACK_DAYS_A_PERSON = 60  # of a longer record, a random choice is used
MIN_AUDIT_TRIALS = 100
MAX_AUDIT_TRIALS = 200_000

# Studies
STUDY_NAME_LENGTH = 80
STUDY_TEXT_LENGTH = 2_000  # a purpose, a list of recipients, and the like
MIN_PROPOSAL_TRIALS = 20
MAX_PROPOSAL_TRIALS = 500
PERSON_EPSILON = 3.0  # the most that one whole person spends, unless the steward raises it
FRONT_PAGE_WORDS = 300

# Questions and groups
PLANNED_PEOPLE = 10_000_000
MODEL_SLOPES = 12
WINDOW_DAYS = 3_650  # from the event, for a change
GROUP_COLUMNS = 6
GROUP_CELLS = 24  # of one table, "other" included; columns that would cross to more are each summed by themselves
GROUP_TEXT_LENGTH = 300  # one column's name and categories
