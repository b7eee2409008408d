const stepper = document.querySelector(".stepper") && new Stepper(document.querySelector(".stepper"));
const table = document.querySelector(".playing") && new Table(document.querySelector(".playing"), stepper);
document.querySelectorAll(".sheet").forEach(explainGrid);

for (const section of document.querySelectorAll("section")) {
  element("a", document.querySelector("nav div"), "", section.querySelector("h2").textContent).href = `#${section.id}`;
}

const PAPER_WIDTH = 640; // pixels, to which a wide table shrinks in print

// A link into a fold opens it, and so does printing, since paper cannot be clicked.
for (const link of document.querySelectorAll("main a"))
  link.onclick = () => {
    for (let fold = document.getElementById(link.hash.slice(1)); fold; fold = fold.parentNode.closest("details"))
      fold.open = true;
  };
addEventListener("beforeprint", () => {
  const shut = [...document.querySelectorAll("details:not([open])")];
  for (const fold of shut) fold.open = true;
  for (const grid of document.querySelectorAll(".sheet .grid"))
    grid.style.setProperty("--on-paper", Math.min(1, PAPER_WIDTH / grid.offsetWidth));
  addEventListener(
    "afterprint",
    () => {
      for (const fold of shut) fold.open = false;
    },
    {once: true},
  );
});
