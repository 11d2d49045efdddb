package modelio

import "testing"

func TestRulesOnEndsAndEmptyRules(t *testing.T) {
	const hosts = `digraph { a [os=linux]; b [os="['win', 'iis']"]; a -> b -> a; a -> a }`
	drop := func(rule string) []Rule { return parsed(ParseRule, rule) }
	testModels(t, DOT, []readCase{
		{hosts, Options{DropEdges: drop("Target.OS:^iis$")}, "a b | a>a:1 b>a:1"},
		{hosts, Options{DropEdges: drop("source.id:b")}, "a b | a>a:1 a>b:1 b>b:inf"},
		{hosts, Options{CostRules: parsed(ParsePriceRule, "source.os:linux=5")}, "a b | a>a:5 a>b:5 b>a:1"},
		{hosts, Options{DropEdges: drop("target.oss:x")}, `!no state has the attribute "oss"; did you mean "os"`},
		{`digraph { a [os=x]; a -> a ["target.os"=y]; a -> a }`, Options{DropEdges: drop("target.os:y")}, "a | a>a:1"},
		{hosts, Options{Atoms: rules("old=os:xp")}, "!matches no state"},
		{hosts, Options{Atoms: rules("old=os:xp", "bad=cve:."), DropEdges: drop("target.os:xp"), AllowEmpty: true},
			"+bad +old a b | a>a:1 a>b:1 b>a:1"},
		{hosts, Options{Initial: "os=xp", AllowEmpty: true}, `!no state has os="xp"`},
	})
}
