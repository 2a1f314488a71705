// Tooltips, links and downloads. The page can be read without any of it.

const tip = document.getElementById('tip');
const EDGE = 8;
let marked;

function showTip(mark, x, y, text = mark?.dataset.tip) {
  marked?.classList.remove('marked');
  marked = mark;
  tip.hidden = !mark;
  if (!mark) return;
  mark.classList.add('marked');
  tip.textContent = text;
  const { offsetWidth: width, offsetHeight: height } = tip;
  const left = Math.min(x - width / 2, document.documentElement.clientWidth - width - EDGE);
  const top = y - height - 14 < EDGE ? y + 20 : y - height - 14;
  tip.style.left = `${Math.max(EDGE, left) + scrollX}px`;
  tip.style.top = `${top + scrollY}px`;
}

function showTipAt(element, text) {
  const { left, width, top } = element.getBoundingClientRect();
  showTip(element, left + width / 2, top, text);
}

for (const type of ['pointermove', 'pointerdown']) {
  addEventListener(type, ({ target, clientX, clientY }) => {
    // What a link says of itself stays until the next press.
    if (type === 'pointerdown' || !marked?.matches('a'))
      showTip(target.closest?.('[data-tip]'), clientX, clientY);
  });
}
addEventListener('focusout', () => showTip());

addEventListener('keydown', (event) => {
  const { key, target: drawing } = event;
  if (key === 'Escape') showTip();
  const step = { ArrowRight: 1, ArrowLeft: -1, End: Infinity, Home: -Infinity }[key];
  if (!step || event.altKey || !drawing.matches('.drawing')) return;
  event.preventDefault();
  const marks = ['[data-median]', ':not([data-median])'].flatMap((kind) => [
    ...drawing.querySelectorAll(`[data-tip]${kind}`),
  ]);
  const next = marks[marks.indexOf(marked) + step];
  if (next) {
    next.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    showTipAt(next);
  } else {
    // Beyond the marks lie the axes and labels.
    showTip();
    drawing.scrollLeft = step > 0 ? drawing.scrollWidth : 0;
  }
});

/** A claim may link to a figure that is folded away. */
function unfold(hash) {
  const target = document.getElementById(hash.slice(1));
  const details = target?.closest('details:not([open])');
  if (!details) return;
  details.open = true;
  target.scrollIntoView();
}
unfold(location.hash);

async function carriedBy(link, type) {
  const bytes = Uint8Array.from(atob(link.dataset.gzip), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return new Blob([await new Response(stream).arrayBuffer()], { type });
}

async function pngOf(svgLink) {
  const image = new Image();
  image.src = URL.createObjectURL(await carriedBy(svgLink, 'image/svg+xml'));
  await image.decode();
  const canvas = new OffscreenCanvas(2 * image.width, 2 * image.height);
  canvas.getContext('2d').drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

async function download(link) {
  const file = await (link.dataset.gzip
    ? carriedBy(link, 'application/octet-stream')
    : pngOf(link.previousElementSibling));
  Object.assign(document.createElement('a'), {
    href: URL.createObjectURL(file),
    download: link.download,
  }).click();
}

/** Follows a link into the folder if the figure that it `needs` is there, and else says what is missing. */
async function follow(link) {
  const { needs, missing } = link.closest('[data-needs]').dataset;
  try {
    await Object.assign(new Image(), { src: needs }).decode();
  } catch {
    return showTipAt(link, missing);
  }
  if (link.download) link.cloneNode().click();
  else location.href = link.href + (link.hash ? '' : location.hash);
}

addEventListener('click', (event) => {
  const link = event.target.closest('a');
  if (link?.hash) unfold(link.hash);
  if (!link?.target) return;
  event.preventDefault();
  if (link.dataset.gzip || link.download.endsWith('.png')) download(link);
  else follow(link);
});
