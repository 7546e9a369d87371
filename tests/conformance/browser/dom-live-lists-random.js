// Ranges, rows, labels, radio groups, a form's controls and a select's choice all keep up with seeded random changes.
let seed = 1;
const random = (count) => (seed = (seed * 48271) % 2147483647) % count;
const pick = (items) => items[random(items.length)];
const make = (name, properties) => Object.assign(document.createElement(name), properties);
const many = (count, create) => Array.from({ length: count }, (_, index) => create(index));
const places = (list, among) => Array.from(list, (node) => among.indexOf(node)).join();
function putInto(parent, node) {
  if (!node.contains(parent)) parent.insertBefore(node, pick([...parent.childNodes, null]));
}

/** Prints a digest of what `look` saw after short and long runs of changes. */
function play(name, changes, look) {
  let digest = 0;
  for (let turn = 1; turn <= 120; turn++) {
    for (let left = pick([1, 1, 1, 2, 5, 30]); left > 0; left--) pick(changes)();
    for (const character of look().join(' ')) digest = (digest * 31 + character.charCodeAt(0)) | 0;
    if (turn % 40 === 0) console.log(name, digest);
  }
}

{
  const [boxes, texts] = [many(6, () => make('div')), many(8, () => new Text('abcdef'))];
  const ranges = many(6, () => new Range());
  const point = (node = pick([...boxes, ...texts])) => [node, random((node.length ?? node.childNodes.length) + 1)];
  const edit = (text = pick(texts)) => text.replaceData(random(text.length + 1), random(3), 'xyz'.slice(random(4)));
  const split = (text = pick(texts)) => text.parentNode && texts.push(text.splitText(random(text.length + 1)));
  const changes = [
    ...many(3, () => () => putInto(pick(boxes), pick([...boxes, ...texts]))),
    () => pick(ranges).setStart(...point()),
    () => pick(ranges).setEnd(...point()),
    () => pick(ranges).selectNodeContents(pick(boxes)),
    () => pick(boxes).remove(),
    () => pick(boxes).normalize(),
    edit,
    split,
  ];
  ranges.forEach((range) => range.selectNodeContents(boxes[0]));
  const look = (range) => [places([range.startContainer, range.endContainer], [...boxes, ...texts]), range.startOffset, range.endOffset];
  play('ranges', changes, () => ranges.map(look));
}

{
  const [tables, sections] = [many(2, () => make('table')), ['thead', 'tbody', 'tbody', 'tfoot'].map((name) => make(name))];
  const [rows, cells] = [many(30, () => make('tr')), many(20, () => make('td'))];
  const changes = [
    ...many(3, () => () => putInto(pick([...tables, ...sections]), pick(rows))),
    () => putInto(pick(tables), pick(sections)),
    () => putInto(pick(rows), pick(cells)),
    () => putInto(pick(cells), tables[1]),
    () => tables[0].deleteRow(random(tables[0].rows.length + 1) - 1),
  ];
  play('tables', changes, () => [
    [...tables, ...sections].map((parent) => places(parent.rows, rows)),
    rows.map((row) => [row.rowIndex, places(row.cells, cells)]),
    cells.map((cell) => cell.cellIndex),
  ]);
}

{
  const forms = many(3, (index) => document.body.appendChild(make('form', { id: `f${index}` })));
  const parents = [...forms, document.body.appendChild(make('div'))];
  const labels = many(6, () => pick(parents).appendChild(make('label')));
  const radios = many(24, () => pick(parents).appendChild(make('input', { type: 'radio', name: pick(['a', 'b']) })));
  const changes = [
    () => putInto(pick([...parents, ...labels]), pick(radios)),
    () => putInto(pick(parents), pick(labels)),
    () => (pick(radios).checked = random(4) > 0),
    () => (pick(radios).required = random(4) === 0),
    () => (pick(radios).name = pick(['a', 'b', 'c'])),
    () => (pick(radios).id = `r${random(6)}`),
    () => (pick(labels).htmlFor = `r${random(6)}`),
    () => pick(labels).removeAttribute('for'),
    () => pick(radios).setAttribute('form', pick(['f0', 'nowhere'])),
    () => pick(radios).removeAttribute('form'),
    () => random(4) || pick(forms).reset(),
  ];
  play('forms', changes, () => [
    radios.map((radio) => [radio.checked, radio.matches(':indeterminate'), places(radio.labels, labels)]),
    forms.map(({ elements }) => [places(elements, radios), elements.a?.length]),
  ]);
}

for (const multiple of [false, true]) {
  const list = make('select', { multiple });
  const options = many(30, (index) => list.appendChild(new Option(index)));
  const changes = [
    () => (pick(options).selected = !multiple || random(2) === 0),
    () => (list.selectedIndex = random(options.length)),
    (option = pick(options)) => (multiple || !option.selected) && putInto(list, option),
  ];
  list.selectedIndex = 3;
  play('select', changes, () => [list.value, list.selectedIndex, places(list.selectedOptions, options)]);
}

{
  const [form, rival] = many(2, () => document.body.appendChild(make('form', { id: 'big' })));
  const parents = [form, rival, document.body];
  const fields = many(40, () => pick(parents).appendChild(make('input', { name: pick(['a', 'b']) })));
  const changes = [
    ...many(2, () => () => pick(fields).setAttribute('form', 'big')),
    () => pick(fields).removeAttribute('form'),
    () => putInto(pick(parents), pick(fields)),
    () => (pick(fields).type = pick(['text', 'image'])),
    () => random(4) || putInto(document.body, pick([form, rival])),
  ];
  play('outside', changes, () => [places(form.elements, fields), places(rival.elements, fields), form.elements.a?.length]);
}
