// Shows the OpenAPI description, with no code from elsewhere.

import { request } from "./backend.js";
import { $, element } from "./dom.js";
import { lastAddress } from "./saved.js";

const code = (text) => element("code", {}, text);

/** A schema's type, as text and links. */
function type(schema) {
  const name = schema.$ref?.split("/").pop();
  if (name) return [element("a", { href: `#${name}` }, name)];
  if (schema.anyOf) return schema.anyOf.flatMap((one, index) => [index ? " or " : "", ...type(one)]);
  if (schema.enum) return [schema.enum.map((value) => JSON.stringify(value)).join(" | ")];
  return schema.type === "array" ? ["list of ", ...type(schema.items)] : [schema.type ?? "anything"];
}

function route(path, method, { description, requestBody, responses }) {
  const body = (label, part) =>
    part && element("p", {}, `${label}: `, ...type(part.content["application/json"].schema));
  return element(
    "section",
    { class: "panel" },
    element("h2", {}, code(`${method.toUpperCase()} ${path}`)),
    element("p", {}, description),
    body("Takes", requestBody),
    ...Object.entries(responses).map(([status, response]) => body(status, response)),
  );
}

function shape(name, schema) {
  const cell = (...children) => element("td", {}, ...children);
  const rows = Object.entries(schema.properties ?? {}).map(([field, about]) => {
    const optional = !schema.required?.includes(field) && " (optional)";
    return element("tr", {}, cell(code(field), optional), cell(...type(about)), cell(about.description));
  });
  const fields = rows.length ? element("table", {}, ...rows) : element("p", {}, ...type(schema));
  return element("section", { id: name }, element("h2", {}, name), element("p", {}, schema.description), fields);
}

$("back").hash = lastAddress() ?? "";
const { paths, components } = await request("openapi.json");
for (const [path, methods] of Object.entries(paths)) {
  for (const [method, about] of Object.entries(methods)) $("api").append(route(path, method, about));
}
for (const [name, schema] of Object.entries(components.schemas)) $("api").append(shape(name, schema));
