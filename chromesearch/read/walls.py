"""Bot walls. Healthy pages load the same scripts and widgets, so these marks count only on a page with little text."""

from __future__ import annotations

import re
from typing import NamedTuple


class Wall(NamedTuple):
    name: str
    selector: str = ""
    script_mark: str = ""
    may_clear: bool = False  # often lets a browser through unaided
    passable: bool = True  # has something that a person can pass


_VENDORS = (
    Wall("Cloudflare", "#challenge-form, #challenge-error-text, #cf-challenge-running", "_cf_chl_opt", may_clear=True),
    Wall("DataDome", "iframe[src*='captcha-delivery.com'], script[src*='captcha-delivery.com']", may_clear=True),
    Wall("PerimeterX", "#px-captcha, #px-captcha-wrapper, iframe#px-captcha-modal"),
    Wall("AWS WAF", "#challenge-container:has(~ noscript), script[src*='captcha.awswaf.com']", "gokuProps", True),
    Wall("Anubis", "script#anubis_challenge, script[src*='/cmd/anubis/']", may_clear=True),
    Wall("Imperva", "iframe[src*='_Incapsula_Resource']"),
    Wall("Akamai", "#sec-if-cpt-container, #sec-cpt-if, iframe[src*='/_sec/cp_challenge/']", "bm-verify", True),
    Wall("DDoS-Guard", "#ddg-captcha, script[src*='/ddos-guard/js-challenge']", may_clear=True),
    Wall("Sucuri", script_mark="sucuri_cloudproxy_js", may_clear=True),
    Wall("Fastly", "script[src^='/_fs-ch-'], link[href^='/_fs-ch-']", may_clear=True),
    Wall("Kasada", "script[src*='/ips.js?']", may_clear=True),
    Wall("Amazon", "form[action*='/errors/validateCaptcha']"),
    Wall("Google", "form#captcha-form"),
)
_CAPTCHA_WIDGET = (
    ".g-recaptcha, .h-captcha, .cf-turnstile, [class*=geetest_], #nc_1_wrapper, iframe[src*=captcha i], "
    "script[src*='recaptcha/api.js'], script[src*='hcaptcha.com'], script[src*='challenges.cloudflare.com'], "
    "[id*=captcha i], img[src*=captcha i], input[name*=captcha i]"
)
SELECTORS = [*(wall.selector for wall in _VENDORS if wall.selector), _CAPTCHA_WIDGET]
SCRIPT_MARKS = [wall.script_mark for wall in _VENDORS if wall.script_mark]

# Without a vendor's mark, only a page this short is judged by its words, and they must address the visitor.
_NOTICE_CHARS = 700
_WAITING = re.compile(
    r"^\W*(checking|verifying|we are (checking|verifying)) (that |if )?"
    r"(your (browser|connection|device)|you are (a )?human)"
    r"|^\W*making sure you.re not a (ro)?bot|正在(检查|检测|验证)您的浏览器",
    re.IGNORECASE | re.MULTILINE,
)
_DEMAND = re.compile(
    r"(^\W*|please |to |must )(verify|confirm|prove|show)( that| us)? you( a|.)re (a human|human|not a (ro)?bot|a real)"
    r"|^\W*(prove your humanity|are you a (ro)?bot|are you (a )?human|robot or human|human verification)\W*$"
    r"|press (&|and) hold to|complete the (security check|captcha|challenge)|detected unusual (traffic|activity)"
    r"|^\W*(安全验证|人机验证|访问验证)\W*$|请.{0,6}完成.{0,6}验证|(拖动|滑动).{0,8}(滑块|验证)|ロボットではない",
    re.IGNORECASE | re.MULTILINE,
)
_DENIAL = re.compile(
    r"access denied.{0,600}reference\s*#\s*[\da-f]+\.[\da-f.]+|you have been blocked.{0,1400}(ray id|network security)"
    r"|you.ve been blocked by network security|error\s+10(0[5-9]|1[05]|20)\b.{0,1400}cloudflare"
    r"|incapsula incident id|the requested url was rejected.{0,200}support id"
    r"|pardon our interruption.{0,300}you were a bot|access denied - sucuri website firewall",
    re.IGNORECASE | re.DOTALL,
)
REFUSING_STATUSES = (202, 401, 403, 405, 429, 503)


def recognise(marks: list[str], title: str, text: str, status: int, has_form: bool) -> Wall | None:
    """`has_form` spares sign-in and contact forms, which carry CAPTCHAs of their own."""
    if vendor := next((wall for wall in _VENDORS if wall.selector in marks or wall.script_mark in marks), None):
        return vendor
    words = f"{title}\n{text}"
    if _DENIAL.search(words):
        return Wall("a firewall", passable=False)
    has_widget = _CAPTCHA_WIDGET in marks
    if has_widget and status in REFUSING_STATUSES:
        return Wall("a CAPTCHA")
    if len(text) > _NOTICE_CHARS or has_form:
        return None
    if _WAITING.search(words):
        return Wall("a browser check", may_clear=True)
    if _DEMAND.search(words) and (has_widget or status in REFUSING_STATUSES or _DEMAND.search(title)):
        return Wall("a CAPTCHA")
    return None
