// Frames that hold content. One of the same origin is read in place; the others are listed for the caller.
const MIN_FRAME_WIDTH = 400, MIN_FRAME_HEIGHT = 140, MIN_FOREIGN_FRAME_HEIGHT = 280;
const MAX_FOREIGN_FRAMES = 4;
const WIDGET_WORDS =
  "ads?|advert|advertisement|adserver|banner|sponsor|sponsored|player|video|maps?|widgets?|plugins|chat|comments?|" +
  "consent|cmp|cookies?|newsletter|subscribe|checkout|challenges|(re|h)?captcha|safeframe|sp message";

const isWidgetName = named(WIDGET_WORDS);
const isWidgetHost = named(
  `${WIDGET_WORDS}|doubleclick|googlesyndication|adsystem|taboola|outbrain|criteo|youtube|vimeo|dailymotion|twitch|` +
    "spotify|soundcloud|twitter|facebook|instagram|tiktok|disqus|giscus",
);
// A whole step of the path, since /video-game-sales is a report.
const WIDGET_PATH = new RegExp(`/(${WIDGET_WORDS})(/|$)`, "i");
const frames = [];

function isWidget(element) {
  const { hostname, pathname } = new URL(element.src);
  // A name such as "chat-leaderboard.example" is a subject; "chat.example" is a service.
  const isService = hostname.split(".").some((label) => isWidgetHost(label.replace(/-(?!nocookie|adsystem)/g, "")));
  return isService || WIDGET_PATH.test(pathname);
}

function addFrame(element, names, depth, context) {
  const { width, height } = element.getBoundingClientRect();
  if (width < MIN_FRAME_WIDTH || height < MIN_FRAME_HEIGHT || context.inPopup) return;
  if (isWidgetName(`${names} ${attribute(element, "name")}`)) return;
  const body = element.contentDocument?.body;
  if (body) {
    nodes.push(["div", BLOCK, names]);
    addElement(body, depth + 1, context, true);
    nodes.push(0);
  } else if (height >= MIN_FOREIGN_FRAME_HEIGHT && frames.length < MAX_FOREIGN_FRAMES) {
    // An embedded application asks for every permission, and a player for little more than these.
    const allowed = attribute(element, "allow");
    const plays = /autoplay|encrypted-media/.test(allowed) && !/camera|geolocation/.test(allowed);
    if (!/^https?:/.test(element.src) || !URL.canParse(element.src) || plays || isWidget(element)) return;
    if (!frames.includes(element.src)) frames.push(element.src);
    addLeaf("iframe", BLOCK, names, { src: element.src });
  }
}
