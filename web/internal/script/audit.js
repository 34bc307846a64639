// Runs axe-core, which the Go side loads on demand.

/** @type {() => any} */
const axe = () => /** @type {any} */ (window).axe;

/** Tells whether axe is loaded, and lets it talk to its copies in frames of other origins. */
export function adoptAxe() {
  if (!axe()?.run) return false;
  axe().configure({ allowedOrigins: ["<unsafe_all_origins>"] });
  return true;
}

/** @param {{tags: string[] | null, disable: string[] | null, exclude: string[] | null}} rules */
export async function audit({ tags, disable, exclude }) {
  const known = new Set(
    axe()
      .getRules()
      .map((/** @type {any} */ rule) => rule.ruleId),
  );
  const { violations } = await axe().run(
    { exclude: exclude ?? [] },
    {
      runOnly: tags ?? undefined,
      rules: Object.fromEntries((disable ?? []).filter((id) => known.has(id)).map((id) => [id, { enabled: false }])),
      resultTypes: ["violations"],
    },
  );
  return violations.flatMap((/** @type {any} */ { id, help, helpUrl, nodes }) =>
    nodes.map((/** @type {any} */ node) => ({ rule: id, impact: node.impact, help, helpUrl, selector: node.target.flat().join(" ") })),
  );
}
