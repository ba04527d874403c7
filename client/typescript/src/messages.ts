// What happens to messages on their way in and out.

import {
  create,
  type DescField,
  type DescMessage,
  type DescOneof,
  fromBinary,
  isMessage,
  type Message,
  type MessageInitShape,
  toBinary,
  toJson,
} from "@bufbuild/protobuf";
import { Code } from "@connectrpc/connect";
import { Refusal } from "./refusal.js";

/** A copy that the caller cannot change between attempts. A value of the wrong type throws here. */
export function copy(schema: DescMessage, request: MessageInitShape<DescMessage>): Message {
  const message = create(schema, request);
  try {
    return fromBinary(schema, toBinary(schema, message));
  } catch (cause) {
    const field = wrongField(schema, message);
    const text = `INVALID_FIELD: ${field}: ${cause instanceof Error ? cause.message : cause}`;
    throw new Refusal(Code.InvalidArgument, "INVALID_FIELD", text, { field }, { cause });
  }
}

/** The field's value in the message, as a list. */
function valuesOf(field: DescField, message: Message): unknown[] {
  const value = Reflect.get(message, (field.oneof ?? field).localName);
  if (field.oneof) return value?.case === field.localName ? [value.value] : [];
  return Array.isArray(value) ? value : [value];
}

/** The path of the first field that cannot be encoded, such as "moves.row". */
function wrongField(schema: DescMessage, message: Message): string {
  for (const field of schema.fields) {
    const key = (field.oneof ?? field).localName;
    if (field.oneof && valuesOf(field, message).length === 0) continue;
    try {
      toBinary(schema, { ...create(schema), [key]: Reflect.get(message, key) });
    } catch {
      const inner = valuesOf(field, message).map((part) =>
        field.message && isMessage(part) ? wrongField(field.message, part) : "",
      );
      return [field.name, inner.find(Boolean)].filter(Boolean).join(".");
    }
  }
  return "";
}

// With these, the JSON has the values that the message has, apart from bigints, times and oneofs.
const AS_IT_IS = { alwaysEmitImplicit: true, enumAsInteger: true };

type Marker<Value = Message> = (value: Value) => void;
const markers = new Map<DescMessage, Marker>();

/** What marks the messages in the value of a field or a oneof, if it can hold any. */
function markerWithin(member: DescField | DescOneof): Marker<never> | undefined {
  if (member.kind === "oneof") {
    const cases = new Map(member.fields.map((field) => [field.localName, markerWithin(field)]));
    return (chosen: { case: string; value: never }) => cases.get(chosen.case)?.(chosen.value);
  }
  const mark = member.message && markerFor(member.message);
  return mark && member.fieldKind === "list" ? (list: Message[]) => list.forEach(mark) : mark;
}

/** Made once for each type, because a page has thousands of parts. No type contains itself. */
function markerFor(schema: DescMessage): Marker {
  const known = markers.get(schema);
  if (known) return known;
  const parts = schema.members.flatMap((member) => {
    const mark = markerWithin(member);
    return mark ? { key: member.localName, mark } : [];
  });
  const toJSON = {
    configurable: true,
    value(this: Message) {
      return toJson(schema, this, AS_IT_IS);
    },
  };
  const marker: Marker = (message) => {
    for (const { key, mark } of parts) {
      const value = (message as Record<string, unknown>)[key];
      if (value !== undefined) mark(value as never);
    }
    Object.defineProperty(message, "toJSON", toJSON);
  };
  markers.set(schema, marker);
  return marker;
}

/** Lets `JSON.stringify` take the message and each of its parts, in spite of their bigints. */
export function withJson<Shape extends Message>(schema: DescMessage, message: Shape): Shape {
  markerFor(schema)(message);
  return message;
}
