const STORE = "patlas.favourites";
const [input, results, end, panel] = ["#query", "#results", "#end", "#panel"].map((id) => one(id));

/** The search on show. An answer that arrives for an earlier one is dropped. */
let current;

async function get(path, parameters) {
  const response = await fetch(`${path}?${new URLSearchParams(parameters)}`);
  if (!response.ok) throw new Error(await response.text());
  return response;
}

function report(error) {
  const isLost = error instanceof TypeError;
  one("#status").textContent = isLost ? "The explorer's server has stopped." : error.message;
}

const favourites = () => JSON.parse(localStorage.getItem(STORE) ?? "[]");

function star(phrase) {
  const button = element("button", { className: "star", value: phrase, ariaLabel: `Favourite: ${phrase}` });
  button.addEventListener("click", () => {
    const kept = new Set(favourites());
    if (!kept.delete(phrase)) kept.add(phrase);
    localStorage.setItem(STORE, JSON.stringify([...kept]));
    showFavourites();
  });
  return button;
}

function phraseItem(phrase, note = "") {
  const name = element("button", { className: "phrase", onclick: () => go(phrase) }, phrase);
  return element("li", {}, star(phrase), name, element("span", { className: "note" }, note));
}

function showFavourites() {
  const kept = favourites();
  one("#favourites").replaceChildren(...kept.map((phrase) => phraseItem(phrase)));
  one("#export").disabled = kept.length === 0;
  for (const button of document.querySelectorAll(".star")) {
    button.ariaPressed = kept.includes(button.value);
  }
}

function exportFavourites() {
  // The apostrophe keeps a spreadsheet from running a phrase as a formula.
  const cell = (text) => `"${text.replace(/^(?=\s*[=+\-@])/, "'").replaceAll('"', '""')}"\n`;
  const file = new Blob(["phrase\n", ...favourites().map(cell)], { type: "text/csv" });
  element("a", { href: URL.createObjectURL(file), download: "favourites.csv" }).click();
}

function resultItem({ phrase, inventions, cosine }) {
  const size = `${inventions.toLocaleString("en")} invention${inventions === 1 ? "" : "s"}`;
  return phraseItem(phrase, cosine === null ? size : `${size} · cosine ${cosine.toFixed(2)}`);
}

async function loadMore(search) {
  const from = search.next;
  if (from === null) return;
  search.next = null;
  const page = await (await get("/search", { q: search.query, from })).json();
  if (search !== current) return;
  search.next = page.next;
  one("#status").textContent = page.heading;
  results.append(...page.results.map(resultItem));
  end.textContent = page.next === null ? "No more phrases." : "";
  showFavourites();
  // Watching anew reports the end again if it is still in view.
  watcher.unobserve(end);
  watcher.observe(end);
}

async function loadPanel(search) {
  const markup = await (await get("/panel", { q: search.query })).text();
  if (search !== current) return;
  // The server has escaped all text in it.
  panel.innerHTML = markup;
  const heading = one("[data-phrase]", panel);
  heading?.append(" ", star(heading.dataset.phrase));
  showFavourites();
}

function show() {
  current = { query: new URLSearchParams(location.hash.slice(1)).get("q") ?? "", next: 0 };
  input.value = current.query;
  results.replaceChildren();
  Promise.all([loadMore(current), loadPanel(current)]).catch(report);
}

function go(query) {
  history.pushState(null, "", `#${new URLSearchParams({ q: query })}`);
  scrollTo(0, 0);
  show();
}

async function complete() {
  const prefix = input.value;
  const phrases = await (await get("/complete", { q: prefix })).json();
  if (prefix !== input.value) return;
  one("#completions").replaceChildren(...phrases.map((value) => element("option", { value })));
}

const watcher = new IntersectionObserver(
  (changes) => changes.at(-1).isIntersecting && loadMore(current).catch(report),
  { rootMargin: "200px" },
);
one("form").addEventListener("submit", (event) => {
  event.preventDefault();
  go(input.value);
});
input.addEventListener("input", () => complete().catch(report));
one("#export").addEventListener("click", exportFavourites);
addEventListener("popstate", show);
addEventListener("storage", showFavourites);
show();
