import type { Profile } from "./profile.js";

export type AnswerVerdict = "acknowledged" | "retry" | "give_up" | "disable";

export function answerVerdict(profile: Profile, statusCode: number): AnswerVerdict {
  if (statusCode >= 200 && statusCode < 300) return "acknowledged";
  if (lists(profile.statuses.disable, statusCode)) return "disable";
  return lists(profile.statuses.retry, statusCode) ? "retry" : "give_up";
}

function lists(statuses: string[], statusCode: number): boolean {
  return (
    statuses.includes(`${statusCode}`) || statuses.includes(`${Math.floor(statusCode / 100)}xx`)
  );
}
