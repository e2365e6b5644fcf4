import {
  type TArray,
  type TNull,
  type TObject,
  type TSchema,
  type TString,
  type TUnion,
  Type,
} from "@sinclair/typebox";
import { OPERATOR_TENANT } from "../../directory/tenant.js";
import { Closed, EXPECTED, Nullable, Text } from "./keywords.js";

export const PlatformId = Type.String({
  pattern: "^[A-Za-z0-9_-]{1,128}$",
  [EXPECTED]: "1 to 128 letters, digits, _ or -",
});

export const TenantId = Type.String({
  ...PlatformId,
  pattern: `${PlatformId.pattern}|^${OPERATOR_TENANT}$`,
});

export const Uuid = Type.String({
  pattern: "^[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}$",
  [EXPECTED]: "a UUID",
});

export function DescribedTime(description: string): TString {
  return Type.String({
    description,
    examples: ["2027-01-31T09:30:00.000Z"],
    [EXPECTED]: "an ISO 8601 time such as 2027-01-31T09:30:00Z",
  });
}

export const Time = DescribedTime("ISO 8601. Answers give UTC with milliseconds.");

export const Name = Text(256);

export const Email = Type.String({
  maxLength: 254,
  pattern: '^\\s*[^\\s\\x00-\\x1f@<>(),;:"\\\\]+@[^\\s\\x00-\\x1f@<>(),;:"\\\\]+\\s*$',
  [EXPECTED]: "one email address, such as billing@example.com",
});

/** Text that both databases can index as it is: no control characters, and no lone surrogates. */
export const Label = Type.String({
  minLength: 1,
  maxLength: 256,
  pattern: "^(?:[^\\x00-\\x1f\\x7f\\ud800-\\udfff]|[\\ud800-\\udbff][\\udc00-\\udfff])*$",
  [EXPECTED]: "text of 1 to 256 characters, with no control characters",
});

/** A label that comes through a list with commas unchanged. */
export const TemplateGroupId = Type.String({
  ...Label,
  pattern: `^(?!\\s|[\\s\\S]*,|[\\s\\S]*\\s$)${Label.pattern?.slice(1)}`,
  [EXPECTED]: "text of 1 to 256 characters, with no comma, control character or space around it",
});

export const TemplateGroups = Type.Array(TemplateGroupId, { maxItems: 100 });

export const DEFAULT_PAGE_LIMIT = 50;

export const PAGE_QUERY = {
  limit: Type.Optional(
    Type.Integer({
      minimum: 1,
      maximum: 100,
      default: DEFAULT_PAGE_LIMIT,
      [EXPECTED]: "a whole number from 1 to 100",
    }),
  ),
  cursor: Type.Optional(
    Type.String({ description: "The last answer's `next_cursor`. Keep the same filters." }),
  ),
};

export const PERIOD_QUERY = {
  since: Type.Optional(DescribedTime("Created at or after this time.")),
  until: Type.Optional(DescribedTime("Created before this time.")),
};

export const PageQuery = Closed(PAGE_QUERY);

export function Page<Item extends TSchema>(
  item: Item,
): TObject<{ data: TArray<Item>; next_cursor: TUnion<[TString, TNull]> }> {
  return Closed({ data: Type.Array(item), next_cursor: Nullable(Type.String()) });
}

export const ErrorAnswer = Type.Object(
  {
    error: Closed({
      code: Type.String(),
      message: Type.String(),
      field: Type.Optional(
        Type.String({
          description: "The member at fault, such as `events[3].type`, where one is.",
        }),
      ),
    }),
  },
  { title: "Error" },
);

export const Nothing = Closed({});
