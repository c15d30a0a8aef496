const one = (selector, within = document) => within.querySelector(selector);

/** An element. Strings among its children become text, never markup. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// An SVG title shows late, and never on a touch screen, so its text moves to a tip of our own.
const tip = document.body.appendChild(element("div", { id: "tip", hidden: true }));

function tipOf(target) {
  for (let mark = target; mark?.ownerSVGElement; mark = mark.parentNode) {
    const title = one(":scope > title", mark);
    if (title) mark.setAttribute("aria-label", title.textContent);
    title?.remove();
    if (mark.hasAttribute("aria-label")) return mark.getAttribute("aria-label");
  }
  return "";
}

function showTip({ target, clientX, clientY }) {
  tip.textContent = tipOf(target);
  tip.hidden = !tip.textContent;
  if (tip.hidden) return;
  tip.style.left = "0";
  const { width, height } = tip.getBoundingClientRect();
  const left = Math.min(clientX + 12, document.documentElement.clientWidth - width - 8);
  tip.style.left = `${left}px`;
  tip.style.top = `${clientY > height + 16 ? clientY - height - 12 : clientY + 20}px`;
}

addEventListener("pointermove", showTip);
addEventListener("pointerdown", showTip);
addEventListener("scroll", () => (tip.hidden = true));
