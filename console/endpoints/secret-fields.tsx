import type { ReactNode } from "react";
import type { Profile } from "waybill/client";
import { FieldError } from "../api/errors.js";
import { type Option, Radios } from "../ui/choices.js";
import { FieldGroup, TextField } from "../ui/fields.js";

export interface SecretChoice {
  source: "generated" | "own" | "none";
  own: string;
}

export const GENERATED_SECRET: SecretChoice = { source: "generated", own: "" };

const SOURCES: Option<SecretChoice["source"]>[] = [
  { value: "generated", label: "Generate a secret" },
  { value: "own", label: "Use my own secret" },
  {
    value: "none",
    label: "Do not sign",
    hint: "Your receiver cannot then tell a request from a forgery.",
  },
];

/** The secret that was typed, or undefined where the server is to make one. */
export function ownSecret({ source, own }: SecretChoice): string | undefined {
  if (source !== "own") return undefined;
  if (!own.trim()) throw new FieldError("secret", "Enter your secret, or have one generated.");
  return own;
}

interface SecretFieldsProps {
  profile: Profile;
  mayBeUnsigned: boolean;
  value: SecretChoice;
  onChange(value: SecretChoice): void;
}

export function SecretFields({
  profile,
  mayBeUnsigned,
  value,
  onChange,
}: SecretFieldsProps): ReactNode {
  const options = SOURCES.filter((source) => mayBeUnsigned || source.value !== "none");
  return (
    <>
      <FieldGroup label="Signing secret">
        <Radios
          options={options}
          value={value.source}
          onChange={(source) => onChange({ ...value, source })}
        />
      </FieldGroup>
      {value.source === "own" && (
        <TextField
          label="Your secret"
          name="secret"
          hint={`It must be ${profile.secret_form}.`}
          value={value.own}
          onChange={(own) => onChange({ ...value, own })}
        />
      )}
    </>
  );
}
