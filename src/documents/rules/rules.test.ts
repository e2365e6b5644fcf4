import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Refusal } from "../../base/refusal.js";
import { RawJson } from "../../json/raw-json.js";
import { followDocument } from "./decision.js";
import { type DocumentReport, type DocumentState, hasResult, newDocument } from "./document.js";
import {
  acknowledge,
  attachPdf,
  type DocumentTransition,
  reportDocument,
} from "./document-rules.js";
import { totalOf } from "./tally.js";
import { isDecision, newTask, type TaskReport } from "./task.js";
import { reportTask } from "./task-rules.js";

const NOW = "2027-03-02T09:00:00.000Z";
const data = (total: number) => new RawJson(Buffer.from(`{"total":${total}}`));

type Report = TaskReport | (DocumentReport & { id: string });

/** One task and its documents, with a log of every event and of each run's decisions. */
class World {
  task = newTask("t", NOW);
  documents = new Map<string, DocumentState>();
  log: string[] = [];
  decisions = new Map<number, Set<string>>();

  /** The events that the report causes, "behind", or the code of its refusal. */
  report(report: Report) {
    try {
      return this.apply(report);
    } catch (error) {
      if (error instanceof Refusal) return error.code;
      throw error;
    }
  }

  private apply(report: Report) {
    const documentOf = (id: string) => this.documents.get(id) ?? newDocument(id);
    let outcome: ReturnType<typeof reportTask>;
    if ("id" in report) {
      const before = documentOf(report.id);
      const document = reportDocument(before, { ...report, task_id: "t" });
      const task = followDocument(this.task, before, document.state, NOW);
      outcome = { task: { ...task, applied: document.applied }, documents: [document] };
    } else outcome = reportTask(this.task, report, documentOf, NOW);

    const { task, documents } = outcome;
    for (const { state, events } of documents) {
      this.documents.set(state.id, state);
      for (const type of events) {
        const revision = type === "document.updated" ? state.revision : "";
        this.log.push(`${type} ${state.id} ${state.run} ${revision}`);
      }
    }
    this.task = task.state;
    const { run, status } = task.state;
    this.log.push(...task.events.map((type) => (type === "task.reprocessed" ? type + run : type)));
    if (isDecision(status)) this.decisions.set(run, new Set(this.decisions.get(run)).add(status));
    return task.applied ? [...documents.flatMap((it) => it.events), ...task.events] : "behind";
  }
}

function play(...steps: [Report, string | string[]][]) {
  const world = new World();
  expect(steps.map(([report]) => [report, world.report(report)])).toEqual(steps);
  return world;
}

const COMPLETED = ["extraction.succeeded", "task.completed"];

describe("a task", () => {
  test("announces each stage once, and may wait in between", () => {
    play(
      [{ status: "queued" }, ["extraction.queued"]],
      [{ status: "queued" }, []],
      [{ status: "processing" }, ["extraction.processing"]],
      [{ status: "waiting", waiting_for: "password" }, []],
      [{ status: "queued" }, "behind"],
      [{ status: "processing" }, []],
      [{ status: "succeeded" }, "invalid_request"],
      [{ status: "succeeded", documents: [] }, COMPLETED],
      [{ status: "succeeded" }, []],
      [{ status: "failed" }, "already_decided"],
      [{ status: "processing" }, "behind"],
    );
  });

  test.each([
    ["captured", "approved", COMPLETED],
    ["captured", "rejected", ["extraction.partially_succeeded", "task.completed"]],
    ["rejected", "rejected", ["extraction.failed", "task.failed"]],
  ] as const)("split into a %s and a %s document ends by itself", (first, second, decision) => {
    play(
      [{ id: "a", status: first }, [`document.${first}`]],
      [{ status: "split" }, "invalid_request"],
      [{ status: "split", document_count: 2 }, []],
      [{ status: "waiting" }, "behind"],
      [{ id: "b", status: "processing" }, []],
      [{ id: "c", status: "captured" }, "too_many_documents"],
      [{ id: "b", status: second }, [`document.${second}`, ...decision]],
      [{ id: "c", status: "captured" }, "too_many_documents"],
    );
  });

  test("takes a higher document_count, and no lower one", () => {
    play(
      [{ status: "split", document_count: 1 }, []],
      [{ status: "split", document_count: 2 }, []],
      [{ id: "a", status: "captured" }, ["document.captured"]],
      [{ status: "split", document_count: 1 }, "behind"],
    );
  });

  test("cannot succeed before its documents have settled", () => {
    play(
      [{ status: "succeeded", document_count: 1 }, "documents_unsettled"],
      [{ id: "a", status: "processing" }, []],
      [{ status: "succeeded", documents: [] }, "documents_unsettled"],
      [
        { status: "succeeded", documents: [{ id: "a", status: "captured" }] },
        ["document.captured", ...COMPLETED],
      ],
    );
  });

  test("has its first decision in whichever run, and is reprocessed after that", () => {
    play(
      [{ status: "queued" }, ["extraction.queued"]],
      [{ status: "queued", run: 2 }, []],
      [{ status: "cancelled" }, "behind"],
      [{ status: "failed", run: 2 }, ["extraction.failed", "task.failed"]],
      [{ status: "processing", run: 3 }, []],
      [{ status: "succeeded", run: 3, document_count: 0 }, ["task.reprocessed"]],
      [{ status: "succeeded", run: 4 }, "invalid_request"],
      [{ status: "cancelled", run: 4 }, []],
      [{ status: "failed", run: 5 }, ["task.reprocessed"]],
    );
  });
});

describe("a document", () => {
  test("moves forward, and is corrected once for each revision", () => {
    play(
      [{ id: "a", status: "captured", extraction_data: data(1) }, ["document.captured"]],
      [{ id: "a", status: "captured", extraction_data: data(1) }, []],
      [{ id: "a", status: "processing", revision: 9 }, "behind"],
      [{ id: "a", status: "captured", extraction_data: data(2) }, "revision_required"],
      [
        { id: "a", status: "captured", extraction_data: data(2), revision: 1 },
        ["document.updated"],
      ],
      [{ id: "a", status: "captured", extraction_data: data(2), revision: 2 }, []],
      [{ id: "a", status: "captured", extraction_data: data(1) }, "behind"],
      [{ id: "a", status: "rejected", revision: 2 }, ["document.rejected"]],
      [{ id: "a", status: "approved", revision: 3 }, "behind"],
      [{ id: "a", status: "approved", run: 2 }, ["document.approved"]],
    );
  });

  test("takes an approval that missed a correction, but no correction that missed the approval", () => {
    const approval = { id: "a", status: "approved", extraction_data: data(1) } as const;
    const correction = {
      id: "a",
      status: "captured",
      extraction_data: data(2),
      revision: 1,
    } as const;
    const corrected = play([correction, ["document.captured"]], [approval, ["document.approved"]]);
    expect(corrected.documents.get("a")).toMatchObject({
      status: "approved",
      revision: 1,
      data: { extraction_data: data(2) },
    });
    const approved = play([approval, ["document.approved"]], [correction, "behind"]);
    expect(approved.documents.get("a")?.data.extraction_data).toEqual(data(1));
  });

  test("joins a task by no report that is behind, and then stays in it", () => {
    const { state } = reportDocument(newDocument("a"), { status: "captured" });
    const late = { status: "processing", task_id: "u", file_name: "x" } as const;
    expect(reportDocument(state, late)).toEqual({ state, applied: false, events: [] });

    const joined = reportDocument(state, { status: "captured", task_id: "t" }).state;
    expect(reportDocument(joined, late)).toEqual({ state: joined, applied: false, events: [] });
    expect(() => reportDocument(joined, { status: "captured", task_id: "u" })).toThrow(
      'belongs to the task "t"',
    );
  });

  test("joins a task that lists it under an older status", () => {
    const { state } = reportDocument(newDocument("a"), { status: "approved" });
    const report = { status: "succeeded", documents: [{ id: "a", status: "captured" }] } as const;
    const { task, documents } = reportTask(newTask("t", NOW), report, () => state, NOW);
    expect(documents).toMatchObject([{ state: { status: "approved", taskId: "t" }, events: [] }]);
    expect(totalOf(task.state.tally).results).toBe(1);
  });

  test("sheds its data, PDF and acknowledgment in a higher run, and keeps the requirement", () => {
    let document = newDocument("a");
    const step = ({ state, events }: DocumentTransition) => {
      document = state;
      return events;
    };
    const report = (it: DocumentReport) => step(reportDocument(document, it));
    const confirm = (run: number) => step(acknowledge(document, run, { id: "u" }, 5));
    const both = ["document.captured", "confirmation.required"];

    expect(() => confirm(1)).toThrow("needs no confirmation");
    expect(report({ status: "captured", confirmation_required: true, value: data(1) })).toEqual(
      both,
    );
    expect(report({ status: "captured", confirmation_required: false })).toEqual([]);
    expect([confirm(1), confirm(1)]).toEqual([["confirmation.received"], []]);
    step(attachPdf(document, 1, { id: "p", size: 9 }));

    expect(report({ status: "processing", run: 2 })).toEqual([]);
    expect(confirm(1)).toEqual([]);
    step(attachPdf(document, 1, { id: "p", size: 9 }));
    expect(document).toMatchObject({ pdf: null, acknowledgment: null, data: { value: null } });
    expect(report({ status: "captured", run: 2 })).toEqual(both);
    report({ status: "captured", run: 3, confirmation_required: false });
    expect(document.requirement).toBe("none");
  });
});

describe("any order, repetition and interleaving of a task's reports", () => {
  const fate = fc.constantFrom("captured", "approved", "corrected", "rejected");
  const pass = fc.record({
    ending: fc.constantFrom("split", "counted", "inline", "failed", "cancelled"),
    fates: fc.array(fate, { minLength: 1, maxLength: 4 }),
  });

  function reportsOf({ ending, fates }: { ending: string; fates: string[] }, index: number) {
    const run = index + 1;
    const lives = fates.map((it, number): (DocumentReport & { id: string })[] => {
      const document = { id: `d${number}`, run, extraction_data: data(number) };
      const processing = { ...document, status: "processing" } as const;
      const captured = { ...document, status: "captured", confirmation_required: true } as const;
      if (it === "rejected") return [processing, { ...document, status: it }];
      if (it === "approved") return [processing, captured, { ...document, status: it }];
      const correction = { ...captured, revision: 1, extraction_data: data(-1) };
      return it === "corrected" ? [processing, captured, correction] : [processing, captured];
    });
    const endings: Record<string, TaskReport> = {
      split: { status: "split", document_count: fates.length },
      counted: { status: "succeeded", document_count: fates.length },
      inline: { status: "succeeded", documents: lives.flatMap((life) => life.slice(-1)) },
      failed: { status: "failed" },
      cancelled: { status: "cancelled" },
    };
    const stages = (["queued", "processing", "waiting"] as const).map((status) => ({
      status,
      run,
    }));
    return [...stages, ...lives.flat(), { ...endings[ending], run }] as Report[];
  }

  const scenario = fc.array(pass, { minLength: 1, maxLength: 3 }).chain((passes) => {
    const reports = passes.flatMap(reportsOf);
    const shuffled = fc.shuffledSubarray(reports, { minLength: reports.length });
    const noise = fc.array(fc.constantFrom(...reports), { maxLength: 80, size: "max" });
    return fc.tuple(fc.constant(passes.length), noise, shuffled, shuffled);
  });

  test("causes no event twice and one decision a run, and ends decided", () => {
    fc.assert(
      fc.property(scenario, ([lastRun, noise, all, again]) => {
        const world = new World();
        const refusals = [...noise, ...all, ...again]
          .map((report) => world.report(report))
          .filter((it) => typeof it === "string" && it !== "behind");

        expect(refusals.filter((code) => code !== "documents_unsettled")).toEqual([]);
        expect(world.log).toEqual([...new Set(world.log)]);
        for (const decisions of world.decisions.values()) expect(decisions.size).toBe(1);
        expect(world.decisions.has(lastRun)).toBe(true);
        const firsts = /^extraction\.(succeeded|partially_succeeded|failed|cancelled)/;
        expect(world.log.filter((it) => firsts.test(it))).toHaveLength(1);

        const current = [...world.documents.values()].filter(({ run }) => run === lastRun);
        const results = current.filter(hasResult).length;
        const counted = { processing: 0, results, rejected: current.length - results };
        expect(totalOf(world.task.tally)).toEqual(counted);
      }),
      { seed: 3, numRuns: 1000 },
    );
  });
});
