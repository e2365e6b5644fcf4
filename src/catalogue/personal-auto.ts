import { type TOptional, type TSchema, Type } from "@sinclair/typebox";
import { orNull } from "./event-type.js";

function optional<Schema extends TSchema, Name extends string>(
  schema: Schema,
  ...names: Name[]
): Record<Name, TOptional<Schema>> {
  const members = names.map((name) => [name, Type.Optional(schema)]);
  return Object.fromEntries(members);
}

const text = Type.String();
const number = Type.Number();

const Name = Type.Object(optional(text, "firstName", "middleName", "lastName"), {
  title: "PersonName",
});

const Address = Type.Object(
  {
    ...optional(text, "number", "prefix", "street", "type", "suffix"),
    ...optional(text, "sec_unit_type", "sec_unit_num", "city", "state", "zip", "plus4"),
  },
  { title: "PostalAddress" },
);

const Coverage = Type.Object(
  {
    ...optional(text, "name"),
    ...optional(Type.Boolean(), "isDeclined"),
    ...optional(number, "premiumCents", "deductibleCents", "glassDeductibleCents"),
    ...optional(number, "perPersonLimitCents", "perAccidentLimitCents"),
    ...optional(number, "perDayLimitCents", "perWeekLimitCents", "perMonthLimitCents"),
  },
  { title: "AutoCoverage" },
);

const Discount = Type.Object(
  { ...optional(text, "name", "rawName"), ...optional(number, "discountCents") },
  { title: "AutoDiscount" },
);

const Operator = Type.Object(
  {
    name: Type.Optional(Name),
    ...optional(text, "gender", "maritalStatus", "relationship", "birthday", "addressRaw"),
    address: Type.Optional(Address),
    isPrimary: Type.Optional(Type.Boolean()),
  },
  { title: "AutoOperator" },
);

const Vehicle = Type.Object(
  {
    ...optional(text, "year", "vin", "make", "model", "use", "garagingLocationRaw"),
    ...optional(number, "premiumCents", "discountTotalCents"),
    type: Type.Optional(orNull(text)),
    driver: Type.Optional(Name),
    garagingLocation: Type.Optional(Address),
    discounts: Type.Optional(Type.Array(Discount)),
    coverages: Type.Optional(Type.Array(Coverage)),
  },
  { title: "AutoVehicle" },
);

const PolicyHolder = Type.Object(
  { name: Type.Optional(Name), address: Type.Optional(Address) },
  { title: "PolicyHolder" },
);

const Policy = Type.Object(
  {
    policyType: Type.Literal("PERSONAL_AUTO"),
    ...optional(text, "id", "issuer", "policyNumber"),
    ...optional(text, "issueDate", "renewalDate", "effectiveDate", "expirationDate"),
    ...optional(number, "policyTermMonths", "paymentScheduleMonths", "numberOfPayments"),
    premiumCents: Type.Optional(number),
    policyHolder: Type.Optional(PolicyHolder),
    operators: Type.Optional(Type.Array(Operator)),
    vehicles: Type.Optional(Type.Array(Vehicle)),
    discounts: Type.Optional(Type.Array(Discount)),
  },
  { title: "AutoPolicy" },
);

export const PersonalAutoValue = Type.Object(
  {
    status: Type.Literal("READY"),
    ...optional(text, "issuerId", "issuerName"),
    policies: Type.Array(Policy),
  },
  { title: "PersonalAutoValue" },
);
