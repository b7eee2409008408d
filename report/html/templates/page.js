const stepper = document.querySelector(".stepper") && new Stepper(document.querySelector(".stepper"));

for (const section of document.querySelectorAll("section")) {
  element("a", document.querySelector("nav div"), "", section.querySelector("h2").textContent).href = `#${section.id}`;
}
