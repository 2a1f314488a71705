// Finds the slots or the memory under which a queue best explains how long each request took to begin.

import { sampleCorrelation, sumSimple as sum } from 'simple-statistics';
import { median } from '../quantiles.ts';
import { outputOf } from '../times.ts';
import { rankCorrelation } from './correlation.ts';
import { dot, nonNegativeFit } from './least-squares.ts';
import { othersMeter } from './overlap.ts';
import { isEvidence, queueUp, type ServerRoom, sizeOf, tookRoom, type Visit, waitOf } from './visits.ts';

const FEWEST_WAITS = 10;
/** The least correlation between the crowd that a request met and the time that it took. */
const WORTH_A_SEARCH = 0.2;
const SIZES_IN_A_ROUND = 12;
/** With requests of one size, memory is only slots by another name, so it must do this much better. */
const MEMORY_MUST_LEAVE = 0.8;
/** A queue must leave at most this share of the error, in the times and in their changes. */
const MAY_LEAVE = { times: 0.5, changes: 0.8 };
const MAY_CONTRADICT = 0.02;

interface Trial {
  room: ServerRoom;
  /** For each request that is evidence: its wait, and the time that neither the wait nor its size explains. */
  waits: number[];
  errors: number[];
  error: number;
  /** How many would have started only after they ended. */
  impossible: number;
}

const total = (errors: number[]): number => sum(errors.map(Math.abs));

/** Adds to the room that the user gave, if the log shows more. */
export function findRoom(visits: Visit[], given: ServerRoom): ServerRoom {
  const evidence = visits.filter(isEvidence);
  if (evidence.length < FEWEST_WAITS) return given;
  const isStreamed = evidence.filter(({ first }) => first !== undefined).length >= evidence.length / 2;
  const attempt = (room: ServerRoom): Trial => tryRoom(visits, room, isStreamed);
  const without = attempt(given);

  // This spares most logs the search.
  const present = othersMeter(visits.map(({ arrival, end }) => ({ from: arrival, until: end })));
  const met = evidence.map(({ arrival }) => present({ from: arrival, until: arrival + 1 }));
  const took = evidence.map(({ arrival, first, end }) => (first ?? end) - arrival);
  if (!(Math.max(rankCorrelation(met, took), sampleCorrelation(met, took)) >= WORTH_A_SEARCH)) return given;

  const most = Math.ceil(Math.max(...met)) + 1;
  const largest = Math.max(...visits.map(sizeOf));
  const bySlots = given.slots ? without : search(1, most, (slots) => attempt({ slots }));
  const countsTokens = evidence[0]?.request.inputTokens !== undefined;
  const byMemory = countsTokens && search(largest, most * largest, (memory) => attempt({ ...given, memory }));
  const best = byMemory && byMemory.error < MEMORY_MUST_LEAVE * bySlots.error ? byMemory : bySlots;
  return isQueue(best, without) ? best.room : given;
}

function tryRoom(visits: Visit[], room: ServerRoom, isStreamed: boolean): Trial {
  const queued = queueUp(visits, room);
  const evidence = queued.filter((visit) => isEvidence(visit) && (!isStreamed || visit.first !== undefined));
  const errors = isStreamed ? leadErrors(evidence) : latencyErrors(evidence, queued);
  const impossible = evidence.filter(({ start, end }) => start > end).length;
  return { room, impossible, waits: evidence.map(waitOf), errors, error: total(errors) };
}

function leadErrors(evidence: Visit[]): number[] {
  const leads = evidence.map(({ start, first }) => (first as number) - start);
  const usual = Math.max(0, median(leads));
  return leads.map((lead) => lead - usual);
}

/** With no first tokens, a server that slows under load must be told from one that queues, so both are fitted. */
function latencyErrors(evidence: Visit[], all: Visit[]): number[] {
  const flight = ({ start, end }: Visit) => ({ from: Math.min(start, end), until: end });
  const others = othersMeter(all.filter(tookRoom).map(flight));
  const equations = evidence.map((visit) => {
    const tokens = outputOf(visit.request);
    return { terms: [tokens, tokens * others(flight(visit)), 1], value: visit.end - visit.start, weight: 1 };
  });
  const fitted = nonNegativeFit(equations);
  return equations.map(({ terms, value }) => value - dot(terms, fitted));
}

/** Tries sizes in equal ratios, and then again between the neighbours of the best, down to 1 or 0.2%. */
function search(low: number, high: number, attempt: (size: number) => Trial): Trial {
  const ratio = (high / low) ** (1 / SIZES_IN_A_ROUND);
  const spaced = Array.from({ length: SIZES_IN_A_ROUND + 1 }, (_, step) => Math.round(low * ratio ** step));
  const sizes = [...new Set(spaced)];
  const trials = sizes.map(attempt);
  const errors = trials.map(({ error }) => error);
  const best = errors.lastIndexOf(Math.min(...errors));
  const [below, above] = [sizes[best - 1] ?? low, sizes[best + 1] ?? high];
  return above - below <= 2 || ratio < 1.002 ? (trials[best] as Trial) : search(below, above, attempt);
}

/**
 * A slow spell also crowds the server, and some number of slots will mimic it. But a real queue explains why one
 * request waited longer than the one before it, or at least is never overtaken, as a spell is when it ends.
 */
function isQueue({ waits, errors, impossible }: Trial, without: Trial): boolean {
  const waited = waits.flatMap((wait, index) => (wait > (without.waits[index] as number) ? index : []));
  if (waited.length < FEWEST_WAITS || impossible > MAY_CONTRADICT * waited.length) return false;
  const ofWaiters = (values: number[]): number[] => waited.map((index) => values[index] as number);
  const changes = (values: number[]): number[] =>
    waited.map((index) => (values[index] as number) - (values[index - 1] ?? 0));
  if (total(ofWaiters(errors)) > MAY_LEAVE.times * total(ofWaiters(without.errors))) return false;
  if (total(changes(errors)) <= MAY_LEAVE.changes * total(changes(without.errors))) return true;
  const usualWait = median(ofWaiters(waits));
  const contradicted = errors.filter(
    (error, index) => Math.abs(error) > Math.max(usualWait, waits[index] as number) / 2,
  );
  return contradicted.length <= MAY_CONTRADICT * waited.length;
}
