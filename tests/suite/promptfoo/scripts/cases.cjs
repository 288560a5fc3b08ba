exports.more = () => Promise.resolve([{ vars: { topic: ["oil", "figs"] } }]);
