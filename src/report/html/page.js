// Sorts and filters the table of jobs. Without it, the page shows every job in the order of what to do first.
(() => {
  const list = document.querySelector(".rows");
  if (!list) return;
  const rows = [...list.children];
  const [find, show, sort, count] = ["find", "show", "sort", "count"].map((id) => document.getElementById(id));
  const cell = (row, column) => row.querySelector(`[data-column="${column}"]`).textContent;
  // A figure that is not known comes last.
  const amount = (row, column) => Number(cell(row, column).replace(/[^\d.]/g, "") || -1);
  const order = (a, b) => {
    if (sort.value === "Name") return a.dataset.name.localeCompare(b.dataset.name);
    return sort.value ? amount(b, sort.value) - amount(a, sort.value) : 0;
  };
  const update = () => {
    for (const row of rows) {
      const isKind = !show.value || row.dataset.is.split(" ").includes(show.value);
      row.hidden = !(isKind && row.dataset.name.includes(find.value.trim().toLowerCase()));
    }
    list.append(...[...rows].sort(order));
    const shown = rows.filter((row) => !row.hidden).length;
    count.value = shown < rows.length ? `${shown} of ${rows.length} shown` : "";
    // A total under fewer rows would not be their sum.
    document.querySelector(".total").hidden = shown < rows.length;
    for (const button of document.querySelectorAll(".titles button")) {
      button.setAttribute("aria-pressed", button.value === sort.value);
    }
  };
  for (const title of document.querySelectorAll("[data-sorts]")) {
    const button = Object.assign(document.createElement("button"), { value: title.dataset.sorts });
    button.append(...title.childNodes);
    button.addEventListener("click", () => {
      sort.value = sort.value === button.value ? "" : button.value;
      update();
    });
    title.append(button);
  }
  const open = (hash) => {
    const row = rows.find((row) => `#${row.id}` === decodeURIComponent(hash));
    if (!row) return;
    if (row.hidden) {
      find.value = show.value = "";
      update();
    }
    row.open = true;
  };
  for (const link of document.querySelectorAll('a[href^="#job-"]')) link.addEventListener("click", () => open(link.hash));
  for (const control of [find, show, sort]) control.addEventListener("input", update);
  document.querySelector(".controls").hidden = false;
  update();
  open(location.hash);
})();
