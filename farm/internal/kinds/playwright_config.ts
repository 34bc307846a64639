
// Above stands the job's own config, as `own`. This lays the agent's settings over it.
const farm = JSON.parse(process.env.TAPFARM_PLAYWRIGHT);

const projects = (own.projects ?? [{}]).map((project) => {
  const use = { screenshot: 'only-on-failure', trace: 'retain-on-failure', video: 'retain-on-failure', ...own.use, ...project.use, ...farm.use };
  if (farm.chromium && (use.browserName ?? use.defaultBrowserType ?? 'chromium') === 'chromium' && !use.channel) {
    use.launchOptions = { ...use.launchOptions, executablePath: farm.chromium };
  }
  return { ...project, use };
});

export default { ...own, projects };
