"""Words that hint at what a part of a page is for: in its class names, and in its text."""

from __future__ import annotations

import re
from functools import lru_cache

from chromesearch.content.names import CACHED_NAMES, name_words

# Tags and roles count as names too.
NAME_HINTS = {
    "main": "main maincontent",
    "article": "article story entry post blog news hentry",
    "body": "articlebody postbody entrycontent articlecontent richtext rte prose markdown wysiwyg rich cooked "
    "bbwrapper",
    "content": "content contents body text txt detail details cont con copy",
    "docs": "doc docs document documentation api reference manual",
    "navigation": "nav navbar navigation menu submenu megamenu breadcrumb breadcrumbs crumb crumbs toc dropdown subnav",
    "paging": "pagination pager paging prev previous next pagenav",
    "header": "header masthead banner topbar head top",
    "footer": "footer foot contentinfo copyright colophon legal bottom disclaimer",
    "side": "aside sidebar side complementary rail widget secondary right",
    "related": "related recommend recommended recommendations recommendation popular trending more similar also "
    "latest recent hot rank upsell upsells outbrain taboola recirc suggested relate",
    "comment": "comment comments disqus respond replies reply commentlist",
    "review": "review reviews rating ratings testimonial testimonials stars",
    "share": "share sharing social follow sharedaddy like likes reactions vote print",
    "promotion": "ad ads advert advertisement sponsor sponsored promo newsletter subscribe subscription signup cta "
    "donate paywall optin announcement",
    "byline": "meta byline author date time timestamp info source bio published dateline posted editor",
    "tags": "tag tags category categories keywords label labels badge topics",
    "caption": "figure figcaption caption credit credits photo image img gallery video media player",
    "popup": "modal popup overlay drawer dialog tooltip login cart cookie offcanvas hidden hide mobile",
    "form": "form search filter filters facet facets sort toolbar fieldset refinement",
    "control": "btn button buttons action actions controls tools feedback edit",
    "message": "message thread topic answer question discussion forum postcontent",
    "profile": "user profile avatar signature username member stats",
    "product": "product products price pdp sku",
    "description": "description desc summary excerpt abstract intro lead overview spec specs features subtitle",
    "card": "card cards item items list grid teaser tile result results listing collection",
    "carousel": "carousel slider swiper slick slide slides",
    "panel": "accordion faq tab tabs tabpanel collapse",
    "title": "title headline heading hero",
    "note": "footnote footnotes endnotes reflist references admonition callout",
    "quote": "blockquote quote tweet twitter embed instagram",
}
HINT_NAMES = tuple(NAME_HINTS)
WORD_HINTS = {
    "legal": "copyright © rights reserved privacy terms cookies cookie policy trademarks affiliate disclaimer "
    "commission 版权 版權 声明 聲明 转载 轉載 备案 許可 無断 転載 著作権 impressum datenschutz",
    "appeal": "subscribe newsletter signup sign login log register inbox email follow click download app donate 登录 "
    "登錄 注册 订阅 关注 扫码 扫描 二维码 下载 点击 客户端 ログイン 登録 abonnieren anmelden",
    "sharing": "share facebook twitter linkedin pinterest whatsapp instagram tweet print reddit 分享 微信 微博 收藏 "
    "点赞 打印 シェア ツイート teilen partager compartir",
    "onward": "related more also recommended popular trending latest recent next previous similar read like viewed "
    "相关 相關 推荐 推薦 热门 更多 上一 下一 排行 最新 関連 おすすめ ランキング 관련",
    "discussion": "comment comments reply replies quote posts joined likes views report member reputation 评论 評論 "
    "回复 回覆 举报 发表 楼主 帖子 积分 コメント 댓글 kommentare",
    "credit": "by posted published updated author photo image getty credit source reporting editing writer ago "
    "contributed 编辑 編輯 责编 来源 來源 作者 记者 发布 原标题 写真 기자",
    "shop": "cart shipping buy add wishlist stock sale price checkout returns delivery reviews sort filter 购买 购物车",
    "advert": "advertisement advertising sponsored ad ads 广告 廣告 広告 anzeige",
}
# Hints lie in a text's first words; a long paragraph holds some of them by chance.
HINTED_LENGTH = 160
SEARCH_QUERY = re.compile(r"[?&](?:q|s|query|search|keywords?|term)=([^&#]+)")
DATE = re.compile(r"\d(?::\d\d|\d\d\d[-/年.]\d|\d?,? 20\d\d|[/.]\d\d?[/.]\d\d| \w+ ago)")
PRICE = re.compile(r"[$€£¥₹] ?\d|\d ?[€元円]")

_WORD = re.compile(r"[a-z]+|©")
_NAME_GROUPS = {name: group for group, names in enumerate(NAME_HINTS.values()) for name in names.split()}
_WORD_GROUPS = {word: group for group, words in enumerate(WORD_HINTS.values()) for word in words.split()}
_UNSPACED_WORD = re.compile("|".join(word for word in _WORD_GROUPS if not word.isascii()))
# A verb, and only such objects as an interface has: "Delete user" and "Open source" say something.
_COMMAND = re.compile(
    r"(?:copy|copied|share|close|dismiss|cancel|reply|quote|like|follow|subscribe|print|save|edit|delete|report|expand"
    r"|collapse|toggle|open|show|hide|view|see|load|read|learn|more|less|menu|search|submit|send|sign|log|login|add"
    r"|buy|shop|quick|next|prev|previous|back|skip|play|pause|clear|reset|apply|filter|sort|ok|got|accept|try|switch"
    r"|download|select|choose|click|scroll|go|fullscreen)"
    r"(?:[ /](?:to|on|in|up|out|it|as|by|the|this|all|now|more|less|here|top|hide|page|post|link|url|path|code|text"
    r"|clipboard|cart|bag|basket|wishlist|view|shop|add|options?|details|menu|navigation|sidebar|filters?|search|dark"
    r"|light|mode|theme|slide|markdown|facebook|twitter|x|linkedin|email|reply|quote|comment|article|story|source|content))*"
    r"|kopieren|teilen|schließen|copier|partager|fermer|copiar|compartir|cerrar"
    r"|复制|複製|复制代码|复制链接|分享|关闭|回复|举报|收藏|展开|收起|コピー|閉じる|복사|",
    re.IGNORECASE,
)
_DECORATION = re.compile(r"^\W+|\W+$")
_ASIDE_HEADING = re.compile(
    r"you (?:may|might)|we (?:also )?recommend|related|recommend|similar|more (?:from|stories|like|in|on|news|articles)"
    r"|(?:customers|people|shoppers) (?:who|also)|frequently bought|recently viewed|complete (?:the|your)"
    r"|pairs? (?:well|it)|most (?:read|popular|viewed)|popular|trending|top stories|(?:read|up) next|don.t miss"
    r"|also (?:read|on)|keep reading|(?:\d+ )?(?:comments?|responses?)\b|leave a (?:comment|reply)"
    r"|(?:customer |ratings (?:&|and) )?reviews$|about the author|share (?:this|on)|sign up|subscribe|newsletter"
    r"|follow us|sponsored|lesen sie auch|à lire aussi"
    r"|.{0,4}(?:相关|相關|推荐|推薦|热门|熱門|猜你|排行|评论|関連|おすすめ|ランキング|관련)",
    re.IGNORECASE,
)


def is_command(text: str) -> bool:
    """Whether a control with this label only does something ("Copy", "Show more", a cross) and says nothing."""
    return bool(_COMMAND.fullmatch(_DECORATION.sub("", " ".join(text.split()))))


def opens_aside(text: str) -> bool:
    """Whether a heading with this text starts a section that is about something else."""
    return bool(_ASIDE_HEADING.match(text))


@lru_cache(maxsize=CACHED_NAMES)
def name_hints(names: str, tag: str = "", role: str = "") -> tuple[int, ...]:
    """The positions in NAME_HINTS of the groups that these names belong to."""
    groups = {
        _NAME_GROUPS[word] for word in (*name_words(names), tag, role.removeprefix("doc-")) if word in _NAME_GROUPS
    }
    if _NAME_GROUPS["footnote"] in groups:
        groups.discard(_NAME_GROUPS["aside"])  # notes are often marked up as asides
    return tuple(groups)


def word_hints(text: str) -> list[float]:
    """How many words of each group in WORD_HINTS the text starts with."""
    start = text[:HINTED_LENGTH].lower()
    words = _WORD.findall(start)
    if not start.isascii():
        words += _UNSPACED_WORD.findall(start)
    counts = [0.0] * len(WORD_HINTS)
    for word in _WORD_GROUPS.keys() & words:
        counts[_WORD_GROUPS[word]] += 1
    return counts
