import type { Unit } from './metrics.ts';

const threeDigits = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });

export function formatNumber(value: number): string {
  return (Math.abs(value) >= 100 ? whole : threeDigits).format(value);
}

/** For people to read: `780 ms`, `5.46 s`, `13×`, `0.05%`. */
export function formatValue(value: number, unit: Unit | 'ratio'): string {
  if (unit === 'share') return formatPercentage(value);
  if (unit === 'ratio') return `${formatNumber(value)}×`;
  if (unit !== 'ms') return formatNumber(value);
  return Math.abs(value) < 1000 ? `${formatNumber(value)} ms` : `${formatNumber(value / 1000)} s`;
}

/** Never rounds a share that is not zero to 0%, or one that is not whole to 100%. */
export function formatShare(share: number): string {
  if (share > 0 && share < 0.001) return '<0.1%';
  if (share < 1 && share > 0.999) return '>99.9%';
  return `${Number((share * 100).toFixed(1))}%`;
}

/** With the digits that a bound such as 99.95% needs. A share short of whole never reads 100%. */
function formatPercentage(share: number): string {
  if (share < 1 && share > 0.99)
    return `${Number((100 - Number(((1 - share) * 100).toPrecision(2))).toFixed(10))}%`;
  return `${formatNumber(share * 100)}%`;
}
