// Times pieces of work fairly, and sums up the samples.

/**
 * One sample, in milliseconds. A side has `run`, which is timed, and `check`, which gets its answer
 * and is not. Both get the round's number.
 */
export async function time(side, round) {
  const start = performance.now();
  const answer = await side.run(round);
  const elapsed = performance.now() - start;
  await side.check(answer, round);
  return elapsed;
}

/** Each side's samples. Sides take turns, and swap order each round, so drift favours neither. */
export async function interleave(sides, { warmUp, timed }) {
  const samples = new Map(sides.map((side) => [side, []]));
  for (let round = 0; round < warmUp + timed; round++) {
    for (const side of round % 2 ? sides.toReversed() : sides) {
      const elapsed = await time(side, round);
      if (round >= warmUp) samples.get(side).push(elapsed);
    }
  }
  return [...samples.values()];
}

/** By nearest rank, so the 99th percentile of under 100 samples is the worst one. */
export function percentile(samples, rank) {
  return samples.toSorted((a, b) => a - b)[Math.ceil((samples.length * rank) / 100) - 1];
}

export const figure = (value) => value.toLocaleString('en', { maximumSignificantDigits: 3 });
