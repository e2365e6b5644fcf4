/** Fewer would not be worth a lane's look-up. */
const SMALLEST_SHARE = 16;

/**
 * Shares a round's `total` among lanes, each of which comes with the `count` that it has room for.
 * Most have only a retry or two due, so each gets a little before any gets more. It takes no more
 * lanes from `offers` than it serves.
 */
export function shareRound<Turn extends { count: number }>(
  offers: Iterable<Turn>,
  total: number,
): Turn[] {
  const turns: Turn[] = [];
  let left = total;
  if (left <= 0) return turns;
  for (const turn of offers) {
    turn.count = Math.min(turn.count, left);
    turns.push(turn);
    left -= Math.min(turn.count, SMALLEST_SHARE);
    if (left === 0) break;
  }
  const roomy = turns.filter(({ count }) => count > SMALLEST_SHARE);
  const share = SMALLEST_SHARE + Math.floor(left / roomy.length);
  for (const turn of roomy) turn.count = Math.min(turn.count, share);
  return turns;
}
