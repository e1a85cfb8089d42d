import asyncio
import time

from chromesearch.store.cache import ANY_AGE, Cache
from chromesearch.store.files import SavedFiles


def put(cache, key, answer, hosts=(), epoch=None):
    asyncio.run(cache.put(key, answer, hosts, cache.epoch if epoch is None else epoch))


def get(cache, key, max_age=None):
    return asyncio.run(cache.get(key, str, max_age))


def test_the_cache_keeps_the_newest_within_its_cap(tmp_path):
    cache = Cache(tmp_path / "cache.db", "", capacity=100_000)
    for n in range(100):
        put(cache, str(n), "x" * 10_000)
    assert [n for n in range(100) if get(cache, str(n))] == list(range(91, 100))
    assert (tmp_path / "cache.db").stat().st_size < 150_000


def test_an_entry_is_a_miss_when_too_old_or_from_the_future_unless_any_age_will_do(tmp_path, monkeypatch):
    cache, now = Cache(tmp_path / "cache.db", ""), time.time()
    put(cache, "key", "answer")
    for shift in (301, -60):
        monkeypatch.setattr(time, "time", lambda shift=shift: now + shift)
        assert (get(cache, "key"), get(cache, "key", ANY_AGE)) == (None, "answer")


def test_dropping_a_site_spares_its_lookalikes_and_refuses_what_was_asked_for_before(tmp_path):
    cache, hosts = Cache(tmp_path / "cache.db", ""), ["a.example", "www.a.example", "ba.example", "a.example.org"]
    before = cache.epoch
    for host in hosts:
        put(cache, host, "early", [host])
    asyncio.run(cache.drop_site("a.example"))
    for host in hosts:
        put(cache, f"late {host}", "late", [host], before)
    assert [host for host in hosts if get(cache, host)] == hosts[2:]
    assert [host for host in hosts if get(cache, f"late {host}")] == hosts[2:]


def test_only_recorded_files_are_pruned_oldest_first(tmp_path):
    files = SavedFiles(tmp_path, max_bytes=25)
    first = files.save("a", bytes(10))
    foreign = first.with_name("theirs.png")
    foreign.write_bytes(bytes(1000))
    later = [files.save(name, bytes(10)) for name in "bc"]
    assert set(first.parent.iterdir()) == {foreign, *later}
