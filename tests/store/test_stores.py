import time

from chromesearch.store.cache import Cache
from chromesearch.store.files import SavedFiles


def test_the_cache_keeps_the_newest_within_its_cap(tmp_path):
    cache = Cache(tmp_path / "cache.db", "", capacity=100_000)
    for n in range(100):
        cache.put(str(n), "x" * 10_000, [])
    assert [n for n in range(100) if cache.get(str(n), None)] == list(range(91, 100))
    assert (tmp_path / "cache.db").stat().st_size < 150_000


def test_an_entry_is_a_miss_when_too_old_or_from_the_future_unless_any_age_will_do(tmp_path, monkeypatch):
    cache, now = Cache(tmp_path / "cache.db", ""), time.time()
    cache.put("key", "answer", [])
    for shift in (301, -60):
        monkeypatch.setattr(time, "time", lambda shift=shift: now + shift)
        assert (cache.get("key", None), cache.get("key", float("inf"))) == (None, "answer")


def test_dropping_a_site_spares_its_lookalikes(tmp_path):
    cache, hosts = Cache(tmp_path / "cache.db", ""), ["a.example", "www.a.example", "ba.example", "a.example.org"]
    for host in hosts:
        cache.put(host, 1, [host])
    cache.drop_site("a.example")
    assert [host for host in hosts if cache.get(host, None)] == hosts[2:]


def test_only_recorded_files_are_pruned_oldest_first(tmp_path):
    files = SavedFiles(tmp_path, max_bytes=25)
    first = files.save("a", bytes(10))
    foreign = first.with_name("theirs.png")
    foreign.write_bytes(bytes(1000))
    later = [files.save(name, bytes(10)) for name in "bc"]
    assert set(first.parent.iterdir()) == {foreign, *later}
