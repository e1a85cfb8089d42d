import json
import random
import re
import subprocess
import time
from itertools import pairwise
from pathlib import Path

import pytest

from tests.standins import pdfs, serps
from tests.standins.engines import BRAVE, GOOGLE, QUERY, challenge_google, numbered
from tests.standins.pages import article_page
from tests.standins.tool import ROOT, wait_until
from tests.standins.web import Reply

SITE = "https://site.example"


class Job:
    def __init__(self, folder):
        self.list, self.out = folder / "list.txt", folder / "out.jsonl"

    def start(self, tool, items, *flags, **variables):
        self.list.write_text("\n".join(items))
        return tool.start("batch", self.list, "--out", self.out, "--max-age", "0", *flags, **variables)

    def run(self, *arguments, **variables):
        process = self.start(*arguments, **variables)
        summary = json.loads(process.communicate(timeout=120)[0].splitlines()[-1])
        return process.returncode, summary

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.read_bytes().splitlines()]


@pytest.fixture
def job(tmp_path):
    return Job(tmp_path)


def test_a_rerun_skips_what_finished_retries_what_may_succeed_and_heals_a_torn_line(web, tool, job):
    items = [QUERY, "qzxv", f"{SITE}/a.pdf", f"{SITE}/busy", f"{SITE}/gone"]
    web[GOOGLE] = lambda request: serps.google() if request.query["q"] == QUERY else serps.google_no_results()
    web[f"{SITE}/a.pdf"], web[f"{SITE}/busy"] = Reply(pdfs.simple(1), content_type="application/pdf"), Reply(status=500)
    code, summary = job.run(tool, items)
    assert (code, summary["statuses"]) == (3, {"ok": 2, "no_results": 1, "failed": 2})
    (pdf,) = (line for line in job.lines if line.get("kind") == "pdf")
    assert {Path(path).parent for path in (pdf["file"], *pdf["images"])} == {job.out.with_name("out.jsonl.files")}

    with job.out.open("ab") as out:
        out.write('{"status": "ok", "item": "流'.encode()[:-1])
    web[f"{SITE}/busy"] = article_page()
    web.seen.clear()
    code, summary = job.run(tool, items)
    assert (code, summary["skipped"], summary["unfinished"]) == (3, 4, 1)
    assert [request.url for request in web.requests((SITE, GOOGLE))] == [f"{SITE}/busy"]
    assert sorted(line["item"] for line in job.lines) == sorted(items)
    code, summary = job.run(tool, items[:4])
    assert code == 0 and "Nothing was run" in summary["notes"][0]


def test_killed_at_random_twenty_times_it_ends_with_each_item_once(web, tool, job):
    items = [f"https://site{n % 7}.example/{n}" if n % 3 else f"{QUERY} {n}" for n in range(90)]
    web["*"], web[GOOGLE] = lambda request: article_page(request.url), serps.google()
    chance, done = random.Random(7), []
    for run in range(20):
        asked = len(web.seen) + chance.randrange(4)
        with job.start(tool, items) as running:
            wait_until(lambda asked=asked: len(web.seen) >= asked)
            if run == 1:  # or on a busy machine no run might get as far as a line
                wait_until(lambda: job.out.exists() and job.out.stat().st_size)
            time.sleep(chance.uniform(0, 0.3))
            running.kill()
        done.append(job.out.read_bytes().count(b"\n") if job.out.exists() else 0)
    assert 0 < done[-1] < len(items) and done == sorted(done)
    assert job.run(tool, items)[0] == 0
    assert sorted(line["item"] for line in job.lines) == sorted(items)
    assert all(line["text"].strip().endswith(line["item"]) for line in job.lines if line["verb"] == "fetch")


def test_r4_it_waits_out_a_cooldown(web, fresh, job):
    throttled = Reply(status=429, headers={"Retry-After": "2"})
    web[BRAVE] = lambda _: throttled if len(web.requests(BRAVE)) == 2 else serps.brave()
    items = [f"{QUERY} {n}" for n in range(3)]
    assert job.run(fresh, items, "--engine", "brave", "--jobs", "1", GSEARCH_COOLDOWN="0.5")[0] == 0
    refused, retried = web.requests(BRAVE)[1:3]
    assert retried.at - refused.at >= 2


def test_an_engine_that_always_challenges_opens_no_window_and_the_run_still_ends(web, fresh, job, person):
    challenge_google(web)
    items = [f"{QUERY} {n}" for n in range(20)]
    code, summary = job.run(fresh, items, "--engine", "google", "--jobs", "1", GSEARCH_COOLDOWN="1", DSH_SHELL="1")
    assert (code, summary["unfinished"], len(job.lines), person.windows()) == (3, 20, 20, [])


def test_each_host_gets_a_gap(web, tool, job):
    web["*"] = article_page()
    job.run(tool, [f"{SITE}/{n}" for n in range(3)], GSEARCH_MIN_DELAY="0.7")
    assert [later.at - earlier.at >= 0.7 for earlier, later in pairwise(web.requests(SITE))] == [True, True]


@pytest.mark.parametrize("content", ["My notes", '{"status": "ok", "build": 7}', '{"status": "draft", "text": "cut sh'])
def test_a_file_that_is_not_batch_output_is_left_alone(tool, job, content):
    job.out.write_text(content)
    assert job.run(tool, [QUERY])[0] == 64 and job.out.read_text() == content


def test_a_second_run_on_the_same_file_is_refused(web, tool, job):
    web["*"] = Reply(delay=30)
    with job.start(tool, [SITE]) as first:
        wait_until(lambda: web.requests(SITE))
        assert job.run(tool, [SITE])[1]["reason"] == "batch_running"
        first.kill()


def test_standard_input_gives_whole_lines_then_a_summary(web, tool):
    web["*"] = article_page()
    stdout, _ = tool.start("batch", "-", stdin=subprocess.PIPE).communicate(f"{SITE}/in\n".encode())
    line, summary = map(json.loads, stdout.splitlines())
    assert (line["kind"], summary["finished"]) == ("page", 1)


@pytest.mark.linux
def test_the_documented_crontab_line_gets_fresh_results_on_its_second_night(web, fresh, tmp_path):
    line = re.search(r"^[\d*]+ [\d*]+ \* \* \* (.+)$", (ROOT / "docs/batch.md").read_text(), re.M)[1]
    assert not re.search(r"(?<!\\)%", line)  # cron would end the command there
    (tmp_path / "chromesearch").symlink_to(ROOT)
    (tmp_path / "nightly").mkdir()
    (tmp_path / "nightly/list.txt").write_text(QUERY)
    (tmp_path / "nightly/last.jsonl").touch()
    fresh.profile = fresh.env["GSEARCH_PROFILE"] = str(tmp_path / ".dsh-chrome-google")
    Path(fresh.profile).mkdir()
    settings = f'proxy = "{web.origin}"\nchrome_args = "{fresh.env["GSEARCH_CHROME_ARGS"]}"\n'
    Path(fresh.profile, "settings.toml").write_text(settings)
    for night in (1, 2):
        web[GOOGLE] = serps.google(numbered([night]))
        tonight = f"date() {{ command date -d '+{night} days' \"$@\"; }}; " + line.replace("\\%", "%")
        subprocess.run(["env", "-i", f"HOME={tmp_path}", "PATH=/usr/bin:/bin", "sh", "-c", tonight], check=True)
    nights = [json.loads(path.read_text()) for path in sorted((tmp_path / "nightly").glob("2*.jsonl"))]
    assert [night["results"][0]["url"] for night in nights] == [url for _, url, _ in numbered([1, 2])]
    assert [night["change"] for night in nights] == ["new", "changed"]


def test_the_deadline_ends_a_long_list_and_records_only_what_was_tried(web, tool, job):
    web["*"] = Reply(delay=60)
    code, summary = job.run(tool, [f"https://host{n}.example/" for n in range(20_000)], "--deadline", "4000")
    assert (code, summary["unfinished"]) == (3, 20_000)
    assert {line["item"] for line in job.lines} == {request.url for request in web.requests("https://host")}


def test_an_address_inside_another_is_paced_under_the_outer_host(web, tool, job):
    web["*"] = article_page()
    job.run(tool, [f"https://archive.example/2020/https://site{n}.example/" for n in range(3)], GSEARCH_MIN_DELAY="0.7")
    assert [b.at - a.at >= 0.7 for a, b in pairwise(web.requests("https://archive.example"))] == [True, True]
