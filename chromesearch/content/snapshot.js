(options) => {
  // Serialises what a reader can see or open, and changes nothing. tree.py reads the result: JSON whose
  // `nodes` is a flat stream of [tag, flags, names, attributes?] (open), a string (text) and 0 (close).
  const MAX_NODES = 500000;
  const MAX_DEPTH = 1500;
  const MAX_CHARACTERS = 30000000;
  const BLOCK = 1, SPACED = 2, INLINE = 4, FIXED = 8, COLLAPSED = 16, TRANSPARENT = 32, ARIA_HIDDEN = 64;
  const KEEPS_LINES = 128, CODE = 256;

  const MAX_NAME_LENGTH = 200;
  const MAX_LINKED_DATA_LENGTH = 200000;
  const MIN_FRAME_WIDTH = 400, MIN_FRAME_HEIGHT = 140, MIN_FOREIGN_FRAME_HEIGHT = 280;
  const MAX_FOREIGN_FRAMES = 4;
  const MIN_FONT_PIXELS = 3;
  const MIN_OPACITY = 0.05;
  const FAR_PIXELS = 900;
  const WHITE = "rgb(255, 255, 255)", NO_COLOUR = "rgba(0, 0, 0, 0)";

  const UNREAD = new Set(
    "style noscript template canvas video audio object embed select textarea head link meta title rt rp".split(" "),
  );
  const KEPT_EMPTY = new Set(["td", "th", "tr", "br", "hr"]);
  const PANEL_NAMES = /accordion|collaps|tab-?(pane|content|item)|tabs?[-_]+(panel|block|content)|tabbed|faq|spoiler/i;
  const POPUP_NAMES = /menu|nav|modal|dialog|popup|popover|dropdown|tooltip|drawer|listbox|search/i;
  const REVEAL_NAMES = /fade|reveal|animat|scroll|appear|\bwow\b|\baos/i;
  const MATHS_NAMES = /^katex( |$)|mwe-math-element/;
  const RENDERED_MATHS = /(^| )MathJax(_Preview|_Display|_SVG|_SVG_Display|_CHTML|_MathML)?( |$)|MJXc-display/;
  const WIDGET_FRAME = new RegExp(
    "(^|[^a-z])(ads?|advert[a-z]*|adserver|banner|sponsor[a-z]*|player|video|maps?|widgets?|plugins|chat|comments?|" +
      "consent|cmp|cookies?|newsletter|subscribe|checkout|challenges)([^a-z]|$)|captcha|doubleclick|syndication|" +
      "safeframe|adsystem|taboola|outbrain|criteo|youtube|vimeo|dailymotion|twitch|spotify|soundcloud|twitter|" +
      "facebook|instagram|tiktok|disqus|giscus|sp_message",
    "i",
  );

  const nodes = [];
  const frames = [];
  const controlledIds = new Map();
  let visited = 0, characters = 0;
  const tooLarge = new RangeError("too_large");

  const styleOf = (element) => element.ownerDocument.defaultView.getComputedStyle(element);
  // A form's fields shadow its properties, so a field named "id" would hide `form.id`.
  const attribute = (element, name) => Element.prototype.getAttribute.call(element, name) || "";

  // An id made from a heading, such as "related-types", says what a section is about and not what it is for.
  function namesSubject(element, id) {
    if (/^(h[1-6]|dt)$/.test(element.localName)) return true;
    if (!/[-_]/.test(id) && !element.matches("section,.section")) return false;
    const letters = (text) => text.toLowerCase().replace(/[^a-z]+/g, "");
    const first = element.firstElementChild;
    const heading = [first, first?.nextElementSibling].find((child) => /^h[1-6]$/.test(child?.localName));
    return Boolean(heading) && letters(heading.textContent) === letters(id);
  }

  function namesOf(element) {
    let names = attribute(element, "class").slice(0, MAX_NAME_LENGTH);
    for (const name of ["id", "itemprop", "data-testid"]) {
      const value = attribute(element, name);
      if (value && !(name === "id" && namesSubject(element, value))) names += " " + value.slice(0, MAX_NAME_LENGTH);
    }
    return names;
  }

  function idsThatOpen(root) {
    if (!controlledIds.has(root)) {
      const ids = new Set();
      const controls = "[aria-expanded][aria-controls],[role=tab],[data-toggle],[data-bs-toggle]";
      for (const control of root.querySelectorAll(controls)) {
        const toggle = attribute(control, "data-toggle") + attribute(control, "data-bs-toggle");
        if (POPUP_NAMES.test(toggle) || /^(?!false)./.test(attribute(control, "aria-haspopup"))) continue;
        for (const name of ["aria-controls", "data-target", "data-bs-target", "href"]) {
          for (const id of attribute(control, name).split(" ")) if (id) ids.add(id.replace("#", ""));
        }
      }
      controlledIds.set(root, ids);
    }
    return controlledIds.get(root);
  }

  function readerCanOpen(element, names) {
    const role = attribute(element, "role");
    if (role === "tabpanel" || attribute(element, "hidden") === "until-found") return true;
    if (POPUP_NAMES.test(names + role) || element.closest("nav,header,[role=navigation]")) return false;
    if (PANEL_NAMES.test(names) || idsThatOpen(element.getRootNode()).has(attribute(element, "id"))) return true;
    const before = element.previousElementSibling;
    if (!before) return false;
    const toggle = "[aria-expanded=false]:not([aria-haspopup],[aria-controls])";
    return (
      before.matches(toggle) ||
      Boolean(before.firstElementChild?.matches(toggle)) ||
      /accordion|collapsible|faq/i.test(attribute(before, "class"))
    );
  }

  function isOffPage(element, position) {
    const box = element.getBoundingClientRect();
    if (!box.width && !box.height) return false;
    const view = element.ownerDocument.defaultView;
    if (position === "fixed") return box.right <= 0 || box.bottom <= 0 || box.left >= view.innerWidth;
    if (box.left > view.innerWidth + 4 * FAR_PIXELS) return position === "absolute";
    if (box.right + view.scrollX > 0 && box.bottom + view.scrollY > 0) return false;
    // What has only been scrolled away inside a pane is still part of the page.
    for (let pane = element.parentElement; pane; pane = pane.parentElement) {
      if (pane !== element.ownerDocument.scrollingElement && (pane.scrollTop || pane.scrollLeft)) return false;
    }
    return true;
  }

  function isBoxHidden(element, style, position, display) {
    if (position === "absolute" || position === "fixed") {
      if (/^rect\(([01]px,? ?){4}\)/.test(style.clip) || isOffPage(element, position)) return true;
    }
    if (display === "inline" || display === "contents") return false;
    if (style.contentVisibility === "hidden") return true;
    if (style.overflow === "visible" || (element.offsetHeight > 1 && element.offsetWidth > 1)) return false;
    // A box may be flat only because its images were not loaded, or because its children are positioned.
    return (element.scrollHeight > 1 || element.scrollWidth > 1) && !element.querySelector("main,article,img");
  }

  function isSeeThrough(style, display) {
    if (parseFloat(style.opacity) < MIN_OPACITY) return true;
    return display !== "inline" && /^inset\((50|100)%\)|^circle\(0(px|%)/.test(style.clipPath);
  }

  // Only a plain backdrop counts: a positioned or grid layer may lie over a picture.
  function matchesBackdrop(element, colour) {
    for (let layer = element; layer; layer = layer.assignedSlot ?? layer.parentElement ?? layer.parentNode?.host) {
      const style = styleOf(layer);
      if (style.backgroundImage !== "none" || style.position !== "static" || style.display === "grid") return false;
      if (style.backgroundColor !== NO_COLOUR) return style.backgroundColor === colour;
    }
    return colour === WHITE && styleOf(element.ownerDocument.body ?? element).color !== WHITE;
  }

  function isInkHidden(element, style, laidOut) {
    if (parseFloat(style.fontSize) < MIN_FONT_PIXELS) return true;
    const colour = style.color;
    if (colour.startsWith("rgba") && colour.endsWith(", 0)")) {
      const showsBackground = (layer) => layer && styleOf(layer).backgroundClip.includes("text");
      return !showsBackground(element) && !showsBackground(element.parentElement);
    }
    if (!laidOut) return false;
    if (parseFloat(style.textIndent) < -FAR_PIXELS) return true;
    const box = element.getBoundingClientRect();
    if (!box.width && !box.height && element.offsetWidth) return true; // scaled to nothing
    if ((box.right < -FAR_PIXELS || box.bottom < -FAR_PIXELS) && isOffPage(element, "static")) return true;
    return (colour === WHITE || Boolean(element.style?.color)) && matchesBackdrop(element, colour);
  }

  function fadesIn(element, style, names, position) {
    if (position === "absolute" || position === "fixed") return false;
    return (
      parseFloat(style.transitionDuration) > 0 ||
      style.animationName !== "none" ||
      style.transform !== "none" ||
      REVEAL_NAMES.test(names) ||
      element.matches("[data-aos],[data-w-id],[data-sal],[data-animate]")
    );
  }

  function addText(text) {
    if ((characters += text.length) > MAX_CHARACTERS) throw tooLarge;
    nodes.push(text);
  }

  function addTex(tex, display) {
    nodes.push(["math", 0, "", { tex: "1", display: display ? "block" : "" }]);
    addText(tex);
    nodes.push(0);
  }

  function addMathML(element, depth) {
    if (++visited > MAX_NODES || depth > MAX_DEPTH) throw tooLarge;
    const attributes = {};
    for (const { name, value } of element.attributes) attributes[name] = value;
    nodes.push([element.localName, 0, "", attributes]);
    if (!element.firstElementChild) addText(element.textContent);
    for (const child of element.children) addMathML(child, depth + 1);
    nodes.push(0);
  }

  // Renderers keep the source in a part that they hide, beside glyphs that read as noise.
  function addMaths(element, depth) {
    const math = element.localName === "math" ? element : element.querySelector("math");
    const annotation = math?.querySelector('annotation[encoding*="tex" i]');
    const source = annotation?.textContent || (math && attribute(math, "alttext"));
    const tex = source || element.querySelector("[data-latex]")?.getAttribute("data-latex");
    const display = attribute(math ?? element, "display") === "block" || attribute(element, "display") === "true";
    if (tex) addTex(tex, display);
    else if (math) addMathML(math, depth);
    return Boolean(tex || math);
  }

  function addFrame(element, names, depth, context) {
    const { width, height } = element.getBoundingClientRect();
    if (width < MIN_FRAME_WIDTH || height < MIN_FRAME_HEIGHT || context.inPopup) return;
    const label = `${names} ${attribute(element, "name")}`;
    const body = element.contentDocument?.body;
    if (body) {
      if (WIDGET_FRAME.test(label)) return;
      nodes.push(["div", 0, names]);
      addElement(body, depth + 1, context, true);
      nodes.push(0);
    } else if (height >= MIN_FOREIGN_FRAME_HEIGHT && frames.length < MAX_FOREIGN_FRAMES) {
      const plays = /autoplay|encrypted-media/.test(attribute(element, "allow"));
      if (!/^https?:/.test(element.src)) return;
      if (plays || WIDGET_FRAME.test(`${label} ${element.src.split("?")[0]}`)) return;
      if (!frames.includes(element.src)) frames.push(element.src);
      nodes.push(["iframe", 0, names, { src: element.src }], 0);
    }
  }

  function attributesOf(element, tag) {
    let found;
    const keep = (name, value = attribute(element, name)) => {
      if (value) (found ??= {})[name] = String(value);
    };
    keep("role");
    if (tag === "a") {
      if (attribute(element, "href")) keep("href", element.href);
      keep("rel");
    } else if (tag === "td" || tag === "th") {
      if (element.colSpan > 1) keep("colspan", element.colSpan);
      if (element.rowSpan !== 1) keep("rowspan");
    } else if (tag === "pre" || tag === "code") {
      const holder = element.closest("[data-language],[data-lang]") ?? element;
      const declared = attribute(holder, "data-language") || attribute(holder, "data-lang");
      keep("language", declared || attribute(element, "lang"));
    } else if (tag === "ol") keep("start");
    else if (tag === "time") keep("datetime");
    else if (found?.role === "heading") keep("aria-level");
    else if (found?.role === "tab" || tag === "button") keep("aria-expanded");
    return found;
  }

  // Labels in neighbouring elements are often set apart by margins alone: <a>Shoes</a><a>Bags</a>.
  function runsTogether(element, text) {
    if (!Array.isArray(nodes[nodes.length - 1]) || !/^[\p{Lu}\d$€£]./u.test(text)) return false;
    let index = nodes.length - 1;
    while (Array.isArray(nodes[index])) index--;
    if (nodes[index] !== 0) return false;
    while (nodes[index] === 0) index--;
    const before = nodes[index];
    if (typeof before !== "string") return false;
    return /.[\p{Ll}\p{Lu}\d)%]$/u.test(before.slice(-2)) && !element.closest("code,sup,sub");
  }

  // Returns whether the element shows its text's own line breaks.
  function addChildren(element, tag, style, depth, context) {
    const assigned = tag === "slot" ? element.assignedNodes?.() : null;
    let index = 0, readable, preserved;
    let child = assigned?.length ? assigned[0] : (element.shadowRoot ?? element).firstChild;
    for (; child; child = assigned?.length ? assigned[++index] : child.nextSibling) {
      if (child.nodeType === Node.ELEMENT_NODE) addElement(child, depth + 1, context, false);
      if (child.nodeType !== Node.TEXT_NODE && child.nodeType !== Node.CDATA_SECTION_NODE) continue;
      const text = child.data, blank = !/\S/.test(text);
      if (!blank) {
        readable ??= !context.invisible && (context.code || !isInkHidden(element, style, !context.opened));
        if (!readable) continue;
        if (!context.code && runsTogether(element, text)) nodes.push(" ");
      }
      const spaced = !context.code && /[\t\n\r\f]| {2}/.test(text);
      if (spaced) preserved ??= style.whiteSpaceCollapse !== "collapse";
      const shown = spaced && !preserved ? text.replace(/[ \t\n\r\f]+/g, " ") : text;
      if (shown !== " " || context.code || nodes[nodes.length - 1] !== " ") addText(shown);
    }
    return preserved;
  }

  function addSpecial(element, tag, names, depth, context) {
    if (tag === "img" || tag === "svg") {
      const alt = attribute(element, "alt") || attribute(element, "aria-label");
      if (alt && /(^|[^a-z])(la)?tex([^a-z]|$)|math|equation|formula/i.test(names)) addTex(alt, false);
      else if (alt || tag === "img") nodes.push(["img", 0, "", { alt: alt.slice(0, MAX_NAME_LENGTH) }], 0);
    } else if (tag === "input") {
      const marksTask = element.type === "checkbox" && element.disabled;
      if (marksTask) nodes.push(["checkbox", 0, "", { mark: element.checked ? "x" : " " }], 0);
      else if (element.type !== "hidden") nodes.push(["input", 0, ""], 0);
    } else if (tag === "iframe" || tag === "frame") addFrame(element, names, depth, context);
    else if (tag === "math" || tag === "mjx-container" || MATHS_NAMES.test(names)) return addMaths(element, depth);
    else if (RENDERED_MATHS.test(names)) {
      const hasSource = element.parentElement?.querySelector(':scope > script[type^="math/tex"]');
      return Boolean(hasSource) || addMaths(element, depth);
    } else return false;
    return true;
  }

  function displayFlags(display, outer) {
    if (display === "inline" || display === "contents") return INLINE;
    if (display.startsWith("inline") || display === "table-cell" || outer.inRow) return SPACED;
    return display === "none" || display.startsWith("ruby") ? 0 : BLOCK;
  }

  function looksLikeCode(tag, names, style) {
    if (tag !== "code" && !/code/i.test(names)) return false;
    return style.whiteSpaceCollapse === "preserve" && /mono/i.test(style.fontFamily);
  }

  // `outer` is what the ancestors decided: `opened` inside a collapsed section, where there is no layout to ask;
  // `invisible` under visibility:hidden, and `unveiled` where that only closes a section. A root is `forced` to show.
  function addElement(element, depth, outer, forced) {
    if (++visited > MAX_NODES || depth > MAX_DEPTH) throw tooLarge;
    const tag = element.localName;
    if (UNREAD.has(tag)) return;
    if (tag === "script") {
      const type = attribute(element, "type");
      if (type.startsWith("math/tex") && !outer.invisible) addTex(element.textContent, type.includes("display"));
      return;
    }
    if (tag === "br") return void nodes.push(["br", 0, ""], 0);
    const style = styleOf(element), display = style.display, names = namesOf(element);
    let flags = displayFlags(display, outer), opened = outer.opened;
    const position = display === "none" ? "static" : style.position;
    let invisible = style.visibility !== "visible" && !outer.unveiled, unveiled = outer.unveiled;
    const gone = display === "none" || (!opened && !forced && isBoxHidden(element, style, position, display));
    const transparent = !gone && isSeeThrough(style, display);
    if (gone || transparent || (invisible && !outer.invisible)) {
      if (forced || readerCanOpen(element, names)) {
        if (!forced) flags |= COLLAPSED;
        unveiled ||= invisible;
        invisible = false;
        opened = true;
      } else if (gone) return;
      else if (transparent && !fadesIn(element, style, names, position)) flags |= TRANSPARENT;
    }
    if (tag === "details" && !element.open) opened = true;
    if (position === "fixed") flags |= FIXED;
    if (attribute(element, "aria-hidden") === "true") flags |= ARIA_HIDDEN;
    const code = outer.code || tag === "pre" || (flags & BLOCK && looksLikeCode(tag, names, style));
    if (code && !outer.code) flags |= CODE;
    const inRow = /flex|grid/.test(display) && !code && !style.flexDirection.startsWith("column");
    const inPopup = outer.inPopup || (flags & FIXED && POPUP_NAMES.test(names));
    const context = { opened, invisible, unveiled, code, inRow, inPopup };
    if (!invisible && !(flags & TRANSPARENT) && addSpecial(element, tag, names, depth, context)) return;
    if (tag === "svg") return;

    const start = nodes.length, attributes = attributesOf(element, tag);
    const opening = attributes ? [tag, flags, names, attributes] : [tag, flags, names];
    nodes.push(opening);
    if (addChildren(element, tag, style, depth, context)) opening[1] |= KEEPS_LINES;
    const added = nodes.length - start - 1;
    if (code || KEPT_EMPTY.has(tag) || added > 1 || (added && nodes[start + 1] !== " ")) nodes.push(0);
    else {
      nodes.length = start; // an empty element leaves only the gap that it made
      if (added || !(flags & INLINE)) nodes.push(" ");
    }
  }

  function matchesIn(root, selector) {
    const found = [...root.querySelectorAll(selector)];
    if (found.length) return found;
    for (const element of root.querySelectorAll("*")) {
      const inner = element.shadowRoot ?? element.contentDocument;
      if (inner) found.push(...matchesIn(inner, selector));
    }
    return found;
  }

  function outermost(matches) {
    const kept = [];
    for (const match of matches) if (!kept[kept.length - 1]?.contains(match)) kept.push(match);
    return kept;
  }

  function metadata() {
    const found = {};
    for (const element of document.querySelectorAll("meta[content]")) {
      const name = (attribute(element, "property") || element.name || attribute(element, "itemprop")).toLowerCase();
      if (/title|author|creator|byl|date|time|site|type|description|application-name|generator/.test(name)) {
        found[name] ??= element.content.slice(0, 2 * MAX_NAME_LENGTH);
      }
    }
    return found;
  }

  const failure = (error) => ({ html: "", frames: [], error });
  const selector = options?.selector;
  let roots = [document.body ?? document.documentElement].filter(Boolean);
  if (selector) {
    try {
      roots = outermost(matchesIn(document, selector));
    } catch {
      return failure("bad_selector");
    }
    if (!roots.length) return failure("no_match");
    const shown = roots.filter((root) => root.checkVisibility({ visibilityProperty: true }));
    if (shown.length) roots = shown;
  }
  try {
    for (const root of roots) {
      nodes.push(["div", 0, ""]);
      addElement(root, 0, {}, true);
      nodes.push(0);
    }
  } catch (error) {
    if (error instanceof RangeError) return failure("too_large");
    throw error;
  }
  const linkedData = [...document.querySelectorAll('script[type="application/ld+json"]')]
    .map((script) => script.textContent)
    .filter((text) => text.length < MAX_LINKED_DATA_LENGTH);
  const page = { title: document.title, url: document.URL, selected: Boolean(selector), meta: metadata() };
  return { html: JSON.stringify({ ...page, linkedData, nodes }), frames };
}
