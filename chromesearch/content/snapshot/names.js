// What an element is called. Names are matched as whole words, so "research" is not "search".
const MAX_NAME_LENGTH = 200;
const HEADING = /^h[1-6]$/;

const styleOf = (element, pseudo) => getComputedStyle(element, pseudo);
// A form's fields shadow its properties, so a field named "id" would hide `form.id`.
const attribute = (element, name) => Element.prototype.getAttribute.call(element, name) || "";
const childrenOf = (element) => Reflect.get(Element.prototype, "children", element);
const oneLine = (text) => text.replace(/\s+/g, " ").trim();
const parentOf = (element) => element.assignedSlot ?? element.parentElement ?? element.parentNode?.host;

const splitNames = new Map();
function wordsOf(names) {
  let words = splitNames.get(names);
  if (words === undefined) {
    words = ` ${names.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().replace(/[^a-z]+/g, " ")} `;
    splitNames.set(names, words);
  }
  return words;
}

// A test for names that hold one of these words.
function named(words) {
  const pattern = new RegExp(` (?:${words}) `);
  return (names) => names !== "" && pattern.test(wordsOf(names));
}

// An id made from a heading, such as "related-types", says what a section is about and not what it is for.
function namesSubject(element, tag, id) {
  if (HEADING.test(tag) || tag === "dt") return true;
  if (!/[-_.(]/.test(id) && tag !== "section" && !element.classList.contains("section")) return false;
  const letters = (text) => text.toLowerCase().replace(/\(.*|[^a-z]+/g, "");
  const first = element.firstElementChild;
  const heading = [first, first?.nextElementSibling].find((child) => HEADING.test(child?.localName));
  return Boolean(heading) && letters(heading.textContent) === letters(id);
}

function namesOf(element, tag, id) {
  let names = attribute(element, "class").slice(0, MAX_NAME_LENGTH);
  if (id && !namesSubject(element, tag, id)) names += " " + id.slice(0, MAX_NAME_LENGTH);
  for (const name of ["itemprop", "data-testid"]) {
    const value = attribute(element, name);
    if (value) names += " " + value.slice(0, MAX_NAME_LENGTH);
  }
  return names;
}
