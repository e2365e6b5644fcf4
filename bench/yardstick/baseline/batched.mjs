/**
 * Turns `flush(items) -> results` into a function of one item. Calls made while `parallel`
 * flushes run form the next one, so batches grow with the load.
 */
export function batched(flush, { lingerMs = 0, parallel = 1 } = {}) {
  const waiting = [];
  let scheduled = false;
  let running = 0;

  function schedule() {
    if (scheduled || running === parallel || waiting.length === 0) return;
    scheduled = true;
    if (lingerMs > 0) setTimeout(run, lingerMs);
    else setImmediate(run);
  }

  async function run() {
    const calls = waiting.splice(0);
    scheduled = false;
    running++;
    try {
      const results = await flush(calls.map((call) => call.item));
      for (const [index, call] of calls.entries()) call.resolve(results?.[index]);
    } catch (error) {
      for (const call of calls) call.reject(error);
    }
    running--;
    schedule();
  }

  return (item) =>
    new Promise((resolve, reject) => {
      waiting.push({ item, resolve, reject });
      schedule();
    });
}
