import { get, send } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { ask, button, card, field, foldingTable, form, header, input, note, select, submit, toast } from "../lib/ui.js";

/** @type {import("../lib/shell.js").Page} */
export async function modelsPage({ root, reload }) {
  /** @type {{models: Wire.Model[], providers: string[]}} */
  const { models, providers } = await get("/api/models");

  /** @param {Wire.Model} model */
  const actions = ({ name, origin }) =>
    h(
      "span",
      "row end",
      name && button("Try", () => send("POST", "/api/models/try", { name }).then(() => toast(`${name} answered.`)), "slight"),
      origin &&
        button(
          "Set key",
          () =>
            ask(`The key for ${origin}`, field("Key (empty removes it)", input("key", { type: "password" })), "Save the key", ({ key }) =>
              send("PUT", "/api/models/key", { name: name || origin, key }).then(reload),
            ),
          "slight",
        ),
      name === "default" && button("Remove", () => send("DELETE", "/api/models/default").then(reload), "slight"),
    );

  const provider = select(
    "provider",
    providers.map((name) => [name, name]),
  );
  const address = field("Base URL", input("baseURL", { placeholder: "http://127.0.0.1:8000/v1" }));
  const key = field("Key", input("key", { type: "password", placeholder: "Empty uses the environment's" }));
  const fitFields = () => {
    address.hidden = !provider.value.endsWith("-compatible") && provider.value !== "ollama";
    key.hidden = provider.value.endsWith("-subscription");
  };
  provider.addEventListener("change", fitFields);
  fitFields();

  const setUp = async (/** @type {Record<string, string>} */ values) => {
    await send("PUT", "/api/models/default", {
      ...values,
      baseURL: address.hidden ? "" : values.baseURL,
      key: key.hidden ? "" : values.key,
      vision: !!values.vision,
    });
    toast("It answered, and is now your default model.");
    reload();
  };

  fill(
    root,
    header("Models", "A model is asked only about a step that nothing else can resolve."),
    models.length > 0
      ? foldingTable(
          ["Name", "Provider", "Model", "Address", "Key", ""],
          models.map((model) => [
            h("b", {}, model.name || "(a saved key)"),
            model.provider,
            model.model,
            h("span", "quiet", model.origin),
            model.key || h("span", "quiet", "none"),
            actions(model),
          ]),
        )
      : note(
          "running",
          "No model is set up, and tapfarm works without one.",
          "Add one for steps in free wording, or for checks that need judgement.",
        ),
    h(
      "div",
      "narrow",
      card(
        "Your default model",
        h(
          "p",
          "quiet",
          "It serves projects whose config names none. The key is saved for your user only, outside the project, and is never shown again.",
        ),
        form(
          "stack",
          setUp,
          h(
            "div",
            "fields",
            field("Provider", provider),
            field("Model name", input("model", { placeholder: "As the provider lists it" })),
            address,
            key,
          ),
          h("label", "row", input("vision", { type: "checkbox" }), "Let it ask for screenshots"),
          h("div", "row", submit("Check and save")),
        ),
      ),
    ),
  );
}
