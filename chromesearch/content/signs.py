"""What an element declares itself to be, by its tag, its role or a whole word of its names."""

from __future__ import annotations

from enum import IntFlag, auto
from functools import lru_cache

from chromesearch.content.names import CACHED_NAMES, named


class Sign(IntFlag):
    MAIN = auto()
    ARTICLE = auto()
    SECTION = auto()
    LIST = auto()
    LINK = auto()
    HEADER = auto()
    FOOTER = auto()
    ASIDE = auto()
    FORM = auto()
    NAVIGATION = auto()
    FURNITURE = auto()
    TRIMMING = auto()  # furniture on a publisher's page, though in an application it may be all that there is
    COMMENTS = auto()
    PROFILE = auto()
    SIGNATURE = auto()
    NOTE = auto()


_BY_TAG_OR_ROLE = {
    "main": Sign.MAIN,
    "article": Sign.ARTICLE,
    "section": Sign.SECTION,
    "ul": Sign.LIST,
    "ol": Sign.LIST,
    "a": Sign.LINK,
    "header": Sign.HEADER,
    "banner": Sign.HEADER,
    "footer": Sign.FOOTER,
    "contentinfo": Sign.FOOTER,
    "aside": Sign.ASIDE,
    "complementary": Sign.ASIDE,
    "form": Sign.FORM,
    "note": Sign.NOTE,
    "doc-footnote": Sign.NOTE,
    "doc-endnotes": Sign.NOTE,
}
_BY_NAME = {
    Sign.NAVIGATION: named(
        "nav navbar navigation sidenav subnav topnav navheader navfooter breadcrumb breadcrumbs crumbs toc pagination "
        "pager paging pagenav filetree"
    ),
    Sign.FURNITURE: named(
        "menu submenu megamenu masthead topbar siteheader sidebar "
        "sphinxsidebar related recommended recommendations recommend popular trending upsell upsells outbrain taboola "
        "recirc share sharing sharedaddy social ad ads advert advertisement sponsored promo newsletter subscribe "
        "signup optin donate modal popup drawer offcanvas toolbar feedback respond"
    ),
    Sign.FOOTER: named("footer copyright colophon"),
    Sign.TRIMMING: named(
        "widget rail cta banner form filter filters facet facets sort btn button buttons actions controls tools cart "
        "login search tags byline meta author bio avatar stats carousel slider swiper slick reviews review testimonial "
        "testimonials disclaimer legal gallery player video subscription similar latest recent more"
    ),
    Sign.COMMENTS: named("comment comments commentlist disqus replies"),
    Sign.PROFILE: named(
        "profile postprofile userinfo userdetails userextras usertitle messageuser postleft attribution infobox"
    ),
    Sign.SIGNATURE: named("signature sig sigtext"),
    Sign.NOTE: named("footnote footnotes endnotes sidenote admonition callout reflist references"),
}


@lru_cache(maxsize=CACHED_NAMES)
def signs_of(tag: str, role: str, names: str) -> int:
    signs = _BY_TAG_OR_ROLE.get(tag, 0) | _BY_TAG_OR_ROLE.get(role, 0)
    return int(signs | sum(sign for sign, is_named in _BY_NAME.items() if is_named(names)))
