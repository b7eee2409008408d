// A cell of a grid gives its reason when it is clicked, tapped or reached by the arrow keys.
function explainGrid(sheet) {
  const scroll = sheet.querySelector(".scroll"),
    table = sheet.querySelector("table"),
    reason = sheet.querySelector(".reason");
  function choose(cell) {
    if (cell?.tagName !== "TD") return;
    sheet.querySelector(".current")?.classList.remove("current");
    cell.classList.add("current");
    const [row, column] = [cell.parentNode.cells[0], table.rows[0].cells[cell.cellIndex]].map(each => each.textContent);
    const where =
      table.classList.contains("pairs") && cell.title ? "" : `${row}, ${column}: ${cell.textContent || "empty"}. `;
    reason.textContent = where + cell.title;
    return cell;
  }
  scroll.onclick = event => choose(event.target.closest("td"));
  scroll.onkeydown = event => {
    if (!KEYS.has(event.key) || event.altKey) return;
    const [across, down] = KEYS.get(event.key),
      now = sheet.querySelector(".current");
    const next = now
      ? table.rows[now.parentNode.rowIndex + down]?.cells[now.cellIndex + across]
      : table.querySelector("td");
    if (!choose(next)) return;
    next.scrollIntoView({block: "nearest", inline: "nearest"});
    event.preventDefault();
  };
}
