"""Makes small data go the way of a large study."""


def in_tiny_batches(monkeypatch, readings=30):
    monkeypatch.setattr("core.data.batched.BATCH_READINGS", readings)
    monkeypatch.setattr("core.data.storage.ROW_GROUP", 2 * readings + 4)
    monkeypatch.setattr("core.data.datasets.ROW_GROUP", 2 * readings + 4)
    monkeypatch.setattr("core.importing.files.source.CHUNK", 40 * readings)
    monkeypatch.setattr("core.importing.spill.HELD_BYTES", 0)
    monkeypatch.setattr("core.importing.spill._BLOCK_ROWS", readings // 2)
