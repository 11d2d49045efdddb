package modelio

import "testing"

// A planCase gives the model after a plan, as a readCase does.
type planCase struct{ model, plan, want string }

func testPlans(t *testing.T, use planUse, o Options, cases []planCase) {
	t.Helper()
	for _, c := range cases {
		paths := []string{save(t, t.TempDir(), "plan.csv", c.plan)}
		o.Apply = paths
		if use == keeping {
			o.Apply = nil
			o.Keep = paths
		}
		t.Run("", func(t *testing.T) {
			t.Log(c.plan)
			testModels(t, DOT, []readCase{{c.model, o, c.want}})
		})
	}
}

const (
	edgeHead  = "action,kind,source,target\n"
	cycle     = `digraph { a -> b -> a; a -> a }`
	cycleCut  = "a b | a>a:1 a?b:1 b>a:1"
	twoRights = `digraph { a -> b [label=Owns]; a -> b [label=Edits]; a -> a; b -> a }`
	twoPrices = `digraph { a -> b [cost=1.5]; a -> b [cost=2]; a -> a; b -> a }`
	thousands = `digraph { a -> b [cost=1.2]; a -> b [cost=1200]; a -> a; b -> a }`
	twins     = `digraph { a -> b; a -> b; a -> a; b -> a }`
	halfCut   = `digraph { a -> b [id=7, absent=true]; a -> b [id=8, cost=2]; a -> a; b -> a }`
	numbered  = `digraph { 1 [label=x]; 2 [label=x]; 3 [label="=y"]; 3 -> {1 2 3}; 1 -> 1; 2 -> 2 }`
)

func TestApply(t *testing.T) {
	testPlans(t, applying, none, []planCase{
		{cycle, edgeHead + "cut,edge,a,b", cycleCut},
		{cycle, edgeHead + "block,edge,b,a", "a b | a>a:1 a>b:1 b?a:1 b>b:inf"},
		{cycle, edgeHead, "a b | a>a:1 a>b:1 b>a:1"},
		{`graph { a -- b -- c -- a }`, edgeHead + "cut,link,b,a", "undirected a b c | a-?b:1 a-c:1 b-c:1"},
		{`digraph { a -> b; b -> a [absent=true, add_cost=4] }`, edgeHead + "add,edge,b,a",
			"a b | a>b:1 b>a:1/4 b>b:inf"},
		{`digraph { absent_cost=3; a -> b }`, edgeHead + "add,edge,b,a", "absent_cost=3 a b | a>b:1 b>a:3 b>b:inf"},
		{`graph { absent_cost=3; a -- b -- c }`, edgeHead + "add,link,c,a",
			"absent_cost=3 undirected a b c | a-b:1 a-c:3 b-c:1"},
		{`digraph { a -> b [needs=x]; b -> a; a -> a }`, "action,switch\ncut,x", "a b | a>a:1 a?b:inf&x=inf b>a:1"},
		{`digraph { absent_cost=3; a -> b }`, "action,state\nremove,b",
			"absent_cost=3 a b/inf(removed) | a>a:inf a?b:inf b?a:inf b>b:inf"},
		{`digraph { c [logic=and]; a -> c; b -> c; a -> b }`, edgeHead + "cut,edge,a,c",
			"c(and) a b | c>c:inf a?c:1 a>b:1 b>c:1"},
	})
}

func TestKeep(t *testing.T) {
	testPlans(t, keeping, none, []planCase{
		{cycle, edgeHead + "cut,edge,a,b", "a b | a>a:1 a>b:inf b>a:1"},
		{twins, edgeHead + "cut,edge,a,b", "a b | a>a:1 a>b:inf a>b:inf b>a:1"},
		{halfCut, "action,source,target,id\ncut,a,b,7", "a b | a>a:1 a?b:inf/1 a>b:2 b>a:1"},
		{cycle, "when,action,source,target\nat a,add,a,b", "a b | a>a:1 a>b:1/inf b>a:1"},
		{`graph { absent_cost=3; a -- b -- c }`, edgeHead + "add,link,a,c",
			"absent_cost=3 undirected a b c | a-b:1 a-?c:inf b-c:1"},
		{`digraph { a -> a [needs=x] }`, "switch\nx", "a | a>a:1&x=inf"},
		{`digraph { a [removal_cost=2] }`, "action,state\nremove,a", "a/inf | a>a:inf"},
		{`digraph { a [removal_cost=2] }`, "action,state\nrestore,a", "!plan.csv:2:1: --keep cannot forbid"},
	})
}

func TestPlansFindTheirEdges(t *testing.T) {
	const first, second = "a b | a>a:1 a?b:1 a>b:1 b>a:1", "a b | a>a:1 a>b:1 a?b:1 b>a:1"
	testPlans(t, applying, none, []planCase{
		{twoRights, "source,target,label\na,b,Edits", second},
		{twoRights, "source,target,label\nA,B,owns", first},
		{twoRights, "source,target,label\na,b,Reads", `!plan.csv:2:1: no edge from "a" to "b" has the label "Reads"`},
		{twoRights, "source,target\n\na,b", "!plan.csv:3:1: this row fits 2 parallel edges that differ in their label"},
		{twoPrices, "source;target;cost\na;b;1,50", "a b | a>a:1 a?b:1.5 a>b:2 b>a:1"},
		{twoPrices, "source,target,cost\na,b,€ 1.5E+00", "a b | a>a:1 a?b:1.5 a>b:2 b>a:1"},
		{thousands, "source;target;cost\na;b;1.200,00", "a b | a>a:1 a>b:1.2 a?b:1200 b>a:1"},
		{thousands, "source;target;cost\na;b;1,200", "!differ in their cost"},
		{twoPrices, "source,target\na,b", "!differ in their cost"},
		{halfCut, "action,source,target,id\ncut,a,b,7", "!already as this row would leave it"},
		{halfCut, "action,source,target,cost\ncut,a,b,1", "!already as this row would leave it"},
		{halfCut, "action,source,target\ncut,a,b", "a b | a>a:1 a?b:1 a?b:2 b>a:1"},
		{twins, "source,target\na,b", first},
		{twins, "source,target\na,b\na,b", "a b | a>a:1 a?b:1 a?b:1 b>a:1"},
		{twins, "when,source,target\nat a,a,b\nat b,a,b", first},
		{`digraph { a -> b [kind=p]; a -> b [kind=q]; a -> a; b -> a }`,
			"kind,source,target,file_kind\nedge,a,b,q", second},
		{numbered, "source,target\n'=y,x (2)", "1 2 3 | 1>1:1 2>2:1 3>1:1 3?2:1 3>3:1"},
		{numbered, "Source ID;Target ID\n3,0;2.0", "1 2 3 | 1>1:1 2>2:1 3>1:1 3?2:1 3>3:1"},
		{numbered, "source,target\n=y,x", "!the target fits the states with the ids"},
		{numbered, "source,target,source_id\n=y,1,2", `!the source "=y" has the id "3", and not "2"`},
		{numbered, "source,target,source_id\n=y,1,9", `!no state has the source_id "9"`},
		{`digraph { a -> b [source_id=z, plan=1]; b -> a; a -> a [plan=2] }`,
			"source,target,source_id,plan\na,b,z,1\na,a,,2", "a b | a>a:inf a?b:1 b>a:1"},
	})
}

func TestPlansHoweverTheyAreSaved(t *testing.T) {
	var cases []planCase
	for _, plan := range []string{
		"\ufeffAction;Kind;Source;Target;Cost\r\nCUT;Edge;a;b;1,0\r\n",
		"Fixes, to be approved\n\n,,,\nnote\ttarget\tsource\taction\nby Friday\tb\ta\tcut\n\t\t\t\n",
		"formula,action,source,target,cost\n[demon 1] now p,cut,a,b,1\nTotal,,,,1\n,,,,1\nsigned,,,,",
		"source,target,action\na,b,cut\nTotal,,\n",
		"plan,formula,when,action,kind,source,target,cost,protects,example,if_refused\n" +
			"2,p,now,cut,edge,a,b,1,7,a→b,none",
		`[{"action": "cut", "kind": "edge", "source_id": "a", "target_id": "b", "attributes": {}}]`,
		gzipped(edgeHead + "cut,edge,a,b"),
	} {
		cases = append(cases, planCase{cycle, plan, cycleCut})
	}
	testPlans(t, applying, none, cases)
}

func TestFaultsInPlans(t *testing.T) {
	testPlans(t, applying, none, []planCase{
		{cycle, "from,to\na,b", "!this is no plan"},
		{cycle, "source,target,Source\na,b,b", "!plan.csv:1:1: two columns are named"},
		{cycle, "plan,source,target\n1,a,b\n2,b,a", "!plan.csv:3:1: this row is of plan 2, and an earlier one of plan 1"},
		{cycle, edgeHead + "cut,edge,a,c", `!plan.csv:2:1: the target "c" is no state`},
		{cycle, edgeHead + "cut,edge,a,", "!this row has no target"},
		{cycle, edgeHead + "cut,edge,b,b", `!the model has no edge from "b" to "b"`},
		{cycle, edgeHead + "add,edge,b,b", "!give the --absent-cost"},
		{cycle, edgeHead + "add,edge,a,b", "!already as this row would leave it"},
		{cycle, edgeHead + "cut,link,a,b", "!but one of the other kind"},
		{cycle, edgeHead + ",edge,a,b", `!the action is ""`},
		{cycle, edgeHead + "cut,road,a,b", `!the kind is "road"`},
		{cycle, "switch\nduct", `!no switch "duct"; give the --switch`},
		{cycle, "when,action,source,target\nat a,cut,a,b\nat b,add,a,b", "!plan.csv:3:1: this row undoes an earlier one"},
		{cycle, "[{\"source\": \"a\", \"target\": \"b\"},\n 3]", "!plan.csv:2:2: expected an object"},
		{cycle, `[{"source": "a"`, "!broken JSON"},
		{`digraph { a }`, edgeHead + "cut,edge,a,a", "!the loop that sabot adds"},
	})
	testPlans(t, applying, Options{Plain: true}, []planCase{{cycle, "state\na", "!no state can be removed"}})
}
