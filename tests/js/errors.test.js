import assert from "node:assert/strict";
import { test } from "node:test";
import { causeInForm, request } from "../../assets/js/effects/requests.js";
import { remedyFor } from "../../assets/js/state/reading.js";

/** What `request` throws when the server answers with this body. */
function refusalOf(context, body) {
  context.mock.method(globalThis, "fetch", async () => new Response(body, { status: 400 }));
  return request("/model").catch((error) => error);
}

test("unusable ids are replaced by row numbers", () => {
  const options = { sheet: "May", roles: { key: "id", note: "text" } };
  assert.deepEqual(remedyFor({ code: "unusable_ids", subject: null }, options), {
    text: "Number the rows",
    options: { sheet: "May", roles: { note: "text" }, id_column: "none" },
  });
});

test("an unusable column is only shown, whatever its name", () => {
  const status = { code: "unusable_column", subject: "it's: odd" };
  const { options } = remedyFor(status, { roles: { note: "shown" } });
  assert.deepEqual(options.roles, { note: "shown", "it's: odd": "shown" });
});

test("a failure's text suggests no remedy", () => {
  const failure = "column 'x': leave it out with --ignore, or use --id-column none.";
  assert.equal(remedyFor({ failure, code: "bad_input", subject: null }, {}), undefined);
});

test("only a bad parameter is renamed as the form names it", async (context) => {
  const parameters = [{ name: "k", words: "Neighbours" }];
  const reply = { error: "k must be at least 1.", code: "bad_parameter", subject: "k" };
  const bad = await refusalOf(context, JSON.stringify(reply));
  assert.equal(causeInForm(bad, parameters), "Neighbours must be at least 1.");
  const other = await refusalOf(context, JSON.stringify({ ...reply, code: "failed" }));
  assert.equal(causeInForm(other, parameters), "k must be at least 1.");
});

test("a proxy's error page has a message and no code", async (context) => {
  const { message, code } = await refusalOf(context, "<html>");
  assert.deepEqual([message, code], ["The server answered 400.", null]);
});
