-- Format 2. A change here needs a new FORMAT and a migration, and older files must still open.

-- Each invocation of `arcfast solve` on this folder. The last has the current settings.
CREATE TABLE commands (
    id INTEGER PRIMARY KEY,
    started REAL NOT NULL, -- Unix time
    seconds REAL NOT NULL DEFAULT 0,
    version TEXT NOT NULL,
    sources TEXT NOT NULL, -- JSON
    settings TEXT NOT NULL, -- JSON: what shapes the search
    limits TEXT NOT NULL -- JSON: what only stops it
);

CREATE TABLE tasks (
    id TEXT PRIMARY KEY,
    content_hash TEXT NOT NULL,
    test_count INTEGER NOT NULL,
    error TEXT, -- why the last try failed
    start TEXT NOT NULL DEFAULT '[]' -- JSON: programs kept from a replay that diverged
);

-- For reports only. Solving never reads this table, which has the answers.
CREATE TABLE task_grids (
    task TEXT PRIMARY KEY REFERENCES tasks ON DELETE CASCADE,
    grids TEXT NOT NULL -- JSON
);

CREATE TABLE results (
    task TEXT PRIMARY KEY REFERENCES tasks ON DELETE CASCADE,
    command INTEGER NOT NULL REFERENCES commands,
    stop_reason TEXT NOT NULL,
    detail TEXT NOT NULL,
    sure INTEGER NOT NULL,
    fits INTEGER NOT NULL,
    fitness REAL NOT NULL,
    accuracy REAL NOT NULL, -- the best program's mean share of right cells
    evaluations INTEGER NOT NULL,
    calls INTEGER NOT NULL,
    seconds REAL NOT NULL,
    cpu_seconds REAL NOT NULL,
    attempts TEXT NOT NULL, -- JSON, as in the submission
    programs TEXT NOT NULL, -- JSON, as are the rest
    authors TEXT NOT NULL,
    chosen TEXT NOT NULL,
    paths TEXT NOT NULL,
    -- The ranked predictions, their programs, and what else the solver says of them. It is null
    -- for a result of format 1.
    ranking TEXT NOT NULL DEFAULT 'null'
);

CREATE TABLE candidates (
    task TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
    id INTEGER NOT NULL,
    step INTEGER NOT NULL,
    seconds REAL NOT NULL,
    origin TEXT NOT NULL,
    parents TEXT NOT NULL, -- JSON
    fitness REAL NOT NULL,
    fits INTEGER NOT NULL,
    source TEXT NOT NULL,
    PRIMARY KEY (task, id)
);

-- Candidates' grids and other details. They are much alike, so a batch is compressed as one.
CREATE TABLE details (
    task TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
    first_candidate INTEGER NOT NULL,
    batch BLOB NOT NULL, -- JSON in zlib
    PRIMARY KEY (task, first_candidate)
);

-- Model requests and replies, and all else that a replay could not compute again.
CREATE TABLE journal (
    task TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
    key TEXT NOT NULL,
    kind TEXT NOT NULL,
    request TEXT NOT NULL,
    reply TEXT NOT NULL,
    PRIMARY KEY (task, key)
);

-- One row for each call, written before it is sent. Money spent outlives a task that changed.
CREATE TABLE charges (
    id INTEGER PRIMARY KEY,
    task TEXT NOT NULL,
    model TEXT NOT NULL,
    dollars REAL NOT NULL, -- the worst case, until the call is settled
    settled INTEGER NOT NULL DEFAULT 0,
    input_tokens INTEGER NOT NULL DEFAULT 0,
    output_tokens INTEGER NOT NULL DEFAULT 0
);
