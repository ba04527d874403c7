// What happens to messages on their way in and out.

import {
  create,
  type DescField,
  type DescMessage,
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

/** Lets `JSON.stringify` take the message and each of its parts, in spite of their bigints. */
export function withJson<Shape extends Message>(schema: DescMessage, message: Shape): Shape {
  for (const field of schema.fields) {
    if (!field.message) continue;
    for (const part of valuesOf(field, message)) if (isMessage(part)) withJson(field.message, part);
  }
  const value = () => toJson(schema, message, AS_IT_IS);
  return Object.defineProperty(message, "toJSON", { value, configurable: true });
}
