const { lists, patents } = JSON.parse(one("#lists").textContent);
const dialog = one("#patents");

function patentItem([place, remark]) {
  const [id, title, date, applicant] = patents[place];
  return element(
    "li",
    {},
    element("div", { className: "id" }, [id, date, applicant].filter(Boolean).join(" · ")),
    element("div", {}, title),
    element("div", { className: "remark" }, remark ?? ""),
  );
}

function openList({ title, total, entries }) {
  const [shown, all] = [entries.length, total].map((count) => count.toLocaleString("en"));
  one("h2", dialog).textContent = title;
  one(".note", dialog).textContent =
    entries.length < total ? `The first ${shown} of ${all}` : `${all} in all`;
  one("ol", dialog).replaceChildren(...entries.map(patentItem));
  tip.hidden = true;
  dialog.showModal();
  dialog.scrollTop = 0;
}

addEventListener("click", ({ target }) => {
  const link = target.closest("[data-list]");
  if (link) openList(lists[link.dataset.list]);
  else if (target === dialog) dialog.close();
});

// Colours repeat, so pointing at a topic or a category picks out its dots.
let picked = [];
addEventListener("pointerover", ({ target }) => {
  const mark = (isOn) => {
    picked.forEach((dot) => dot.classList.toggle("picked", isOn));
    picked[0]?.parentNode.classList.toggle("picking", isOn);
  };
  mark(false);
  const list = target.closest("[data-list]")?.dataset.list;
  picked = list ? document.querySelectorAll(`[data-of="${list}"]`) : [];
  mark(true);
});

for (const input of document.querySelectorAll(".listing input")) {
  input.addEventListener("input", () => {
    const wanted = input.value.trim().toLowerCase();
    for (const row of one("tbody", input.parentNode).rows) {
      row.hidden = !row.textContent.toLowerCase().includes(wanted);
    }
  });
}

for (const slider of document.querySelectorAll(".slider")) {
  const [input, steps] = [one("input", slider), slider.querySelectorAll("[data-step]")];
  const show = () => {
    steps.forEach((step, place) => (step.hidden = place !== input.valueAsNumber));
    one("output", slider).value = steps[input.valueAsNumber].dataset.step;
  };
  input.addEventListener("input", show);
  show();
}
