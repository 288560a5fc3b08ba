export default [{ vars: { topic: "salt" } }];

export const more = () => Promise.resolve([{ vars: { topic: ["oil", "figs"] } }]);
