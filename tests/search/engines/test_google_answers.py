"""What Google shows besides its hits. Every page is read without its classes and ids."""

import re
from urllib.parse import quote

import pytest

from chromesearch.results import Answer, Story
from chromesearch.search.engines import google
from chromesearch.search.records import Loosening
from tests.standins import serps

LONG_QUERY = " ".join(f"word{n}" for n in range(40))


def read(top, query="a", results=serps.RESULTS):
    html = re.sub(r' (class|id)="[^"]*"', "", serps.google(results, top=top))
    return google.parse(html, f"https://www.google.com/search?q={quote(query)}")


def test_a_plain_page_has_none_of_them():
    page = read("")
    assert (page.answer, page.stories, page.questions, page.corrected_query, page.loosenings) == (
        None,
        (),
        (),
        None,
        (),
    )


def test_a_featured_list_comes_back_whole():
    names = [f"Person {n}" for n in range(8)]
    page = read(
        serps.google_featured(f"<ul>{''.join(f'<li>{name}</li>' for name in names)}</ul>")
        + serps.google_panel("A firm.")
    )
    assert page.answer == Answer(
        "featured_snippet", "\n".join(f"- {name}" for name in names), "https://acme.example/leaders"
    )
    assert all(name in page.hits[0].snippet for name in names)


def test_the_hit_of_a_long_featured_snippet_has_only_its_opening():
    page = read(serps.google_featured("流" * 500))
    assert (page.answer.text, page.hits[0].snippet) == ("流" * 500, "流" * 240 + " ...")


@pytest.mark.parametrize("results", [serps.RESULTS, serps.RESULTS[:1]])
def test_another_box_above_the_first_hit_is_no_featured_snippet(results):
    assert read('<div data-md="62">See results about Streams</div>', results=results).answer is None


def test_an_answer_to_another_question_is_not_the_answer():
    folded = f'<div data-initq="q">{serps.google_featured("No.")}{serps.google_panel("No.")}</div>'
    assert read(folded).answer is None


def test_a_definition_has_its_senses_by_part_of_speech():
    answer = read(
        serps.google_definition("stre·am", {"noun": ["a small river.", "a flow."], "verb": ["to flow."]})
    ).answer
    assert answer == Answer(
        "definition", "**stream** (noun)\n- a small river.\n- a flow.\n\n**stream** (verb)\n- to flow.", None
    )
    assert read(serps.google_definition("run", {"verb": ["to go."] * 15})).answer.text.endswith("(3 more senses)")


def test_a_knowledge_panel_gives_its_description_and_source():
    answer = read(serps.google_panel('Node is a <a href="/search?q=runtime">runtime</a>.')).answer
    assert answer == Answer("knowledge_panel", "Node is a runtime.", "https://wiki.example/Node")


def test_top_stories_are_told_from_posts():
    post = (
        '<div data-news-doc-id="2"><a href="https://social.example/1"><div>0:34</div><div role="heading">Look!</div>'
        '<div>90 likes · <span data-ts="1">1 day ago</span></div><div>someone</div></a></div>'
    )
    page = read(serps.google_stories([("Big news", "https://daily.example/1", "")]) + post)
    assert page.stories == (Story("Big news", "https://daily.example/1", "The Daily", "3 hours ago"),)
    assert len(page.hits) == len(serps.RESULTS)


def test_related_questions_come_without_their_answers():
    assert read(serps.google_questions(["Why?", "How?", "Why?"])).questions == ("Why?", "How?")


@pytest.mark.parametrize(
    ("query", "notice", "corrected", "loosenings"),
    [
        (
            '"red sky" nite',
            'Ohne Anführungszeichen: <a href="/search?q=red+sky+nite">red sky nite</a>',
            "red sky nite",
            (Loosening.QUOTES,),
        ),
        ('"red sky"', serps.google_respelled("red sky"), None, ()),
        (
            LONG_QUERY,
            "„word33“ wurde ignoriert, da Suchanfragen auf 32 Wörter beschränkt sind.",
            None,
            (Loosening.LATER_WORDS,),
        ),
        ("win 32", "Etwa 32 Ergebnisse", None, ()),
        ("a", "It looks like there aren't many great matches for your search", None, (Loosening.POOR_MATCHES,)),
    ],
    ids=["quotes", "a suggestion", "32 words", "another 32", "poor matches"],
)
def test_notices_that_change_what_the_hits_mean(query, notice, corrected, loosenings):
    page = read(f"<div>{notice}</div>", query)
    assert (page.corrected_query, page.loosenings) == (corrected, loosenings)


def test_hits_that_quote_a_notice_are_no_notice():
    quoting = [("Help", f"https://a.example/{n}", "We limit queries to 32 words (without quotes).") for n in range(2)]
    assert read("", results=quoting).loosenings == ()
