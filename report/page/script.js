// Tooltips, downloads and printing. The page can be read without any of it.

const tip = document.getElementById('tip');
const EDGE = 8;
let marked;

function showTip(mark, x, y) {
  marked?.classList.remove('marked');
  marked = mark;
  tip.hidden = !mark;
  if (!mark) return;
  mark.classList.add('marked');
  tip.textContent = mark.dataset.tip;
  const { offsetWidth: width, offsetHeight: height } = tip;
  const left = Math.min(x - width / 2, document.documentElement.clientWidth - width - EDGE);
  const top = y - height - 14 < EDGE ? y + 20 : y - height - 14;
  tip.style.left = `${Math.max(EDGE, left) + scrollX}px`;
  tip.style.top = `${top + scrollY}px`;
}

for (const type of ['pointermove', 'pointerdown']) {
  addEventListener(type, ({ target, clientX, clientY }) =>
    showTip(target.closest?.('[data-tip]'), clientX, clientY),
  );
}
addEventListener('focusout', () => showTip());

addEventListener('keydown', (event) => {
  if (event.key === 'Escape') showTip();
  const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (!step || event.altKey || !event.target.matches('.drawing')) return;
  event.preventDefault();
  const marks = [...event.target.querySelectorAll('[data-tip]')];
  const index = marks.indexOf(marked);
  const next = marks.at(index < 0 ? Math.min(step, 0) : (index + step) % marks.length);
  if (!next) return;
  next.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  const { left, width, top } = next.getBoundingClientRect();
  showTip(next, left + width / 2, top);
});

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

addEventListener('click', async (event) => {
  const link = event.target.closest('a[download]');
  const isPng = link?.download.endsWith('.png');
  if (!isPng && !link?.dataset.gzip) return;
  event.preventDefault();
  const file = await (isPng
    ? pngOf(link.previousElementSibling)
    : carriedBy(link, 'application/octet-stream'));
  Object.assign(document.createElement('a'), {
    href: URL.createObjectURL(file),
    download: link.download,
  }).click();
});

addEventListener('beforeprint', () => {
  const folded = document.querySelectorAll('section > details:not([open])');
  for (const details of folded) details.open = true;
  const fold = () => {
    for (const details of folded) details.open = false;
  };
  addEventListener('afterprint', fold, { once: true });
});
