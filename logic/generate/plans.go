package generate

import (
	"cmp"
	"fmt"
	"slices"

	"sabot/logic"
)

// Plans returns the families of planning questions: change a network once, as cheaply as can be.
func Plans() []Family {
	const million, blocked = 1_000_000, "<demon ?> now everywhere (owned -> AG !da)"
	return []Family{
		{"cut", "the cheapest rights to revoke in a directory of n objects, so that no owned account reaches the admins",
			3000, 20, million, 0, 0, true, blocked, directory},
		{"hops", "the same, for attacks of at most 12 steps",
			3000, 20, million, 0, 0, true, "<demon ?> now everywhere (owned -> AG<=12 !da)", directory},
		{"patch", "the same as cut, where one fix may remove many rights",
			3000, 20, million, 0, 0, true, blocked, patchedDirectory},
		{"best", "how few users still reach the admins after the best use of a budget",
			3000, 20, million, 6 * logic.Unit, 0, true, "<demon $d> now atmost ? (user & EF da)", directory},
		{"exploits", "the cheapest weaknesses to remove from an attack graph of about n states, with AND states",
			100, 20, million, 0, 0, true, "<demon ?> now AG !goal", exploits},
		{"ducts", "the least failure of links and ducts that cuts off over a tenth of n sites",
			20, 5, maxSites, 0, 0, true, "[demon ?] now atmost $t !EF @s0", ducts},
		{"build", "the cheapest new links between n sites with which any one link may fail",
			10, 5, maxSites, 0, 0, true, "<angel ?> now [demon 1] now everywhere EF @s0", build},
	}
}

// number gives the latest edge the next row in the tables that speak of edges.
func (b *sketch) number() *logic.Edge {
	e := &b.edges[len(b.edges)-1]
	b.more.Needs = append(b.more.Needs, nil)
	e.ID = int32(len(b.more.Needs))
	return e
}

// need makes an edge need a named switch, which gets a price from least to most when it is first named.
func (b *sketch) need(e logic.Edge, name string, least, most int, indices map[string]int32) {
	if _, named := indices[name]; !named {
		indices[name] = int32(len(b.more.Switches))
		b.more.Switches = append(b.more.Switches, logic.NamedSwitch{Name: name, Cost: logic.Cost(b.between(least, most)) * logic.Unit})
	}
	b.more.Needs[e.ID-1] = []int32{indices[name]}
}

// A span is the states from first on.
type span struct{ first, count int }

// A tier has the objects of one level of privilege.
type tier struct{ users, groups, computers span }

// directory draws users, groups and computers in three tiers. State 0 is the admins' group, to which a third of the top
// tier's users belong. Most rights stay within a tier, and a few lead up.
func directory(b *sketch, n int) {
	kinds, labels := [][]string{{"Group"}}, [][]string(nil)
	objects := func(kind string, count int) span {
		s := span{len(kinds), max(2, count)}
		kinds = append(kinds, slices.Repeat([][]string{{kind}}, s.count)...)
		return s
	}
	var tiers []tier
	for _, percent := range []int{3, 17, 80} {
		size := n * percent / 100
		tiers = append(tiers, tier{objects("User", size*45/100), objects("Group", size*15/100), objects("Computer", size*40/100)})
	}
	granted := map[[2]int]bool{}
	grant := func(from, to int, label string, cost int) {
		if from != to && !granted[[2]int{from, to}] {
			granted[[2]int{from, to}], labels = true, append(labels, []string{label})
			b.edge(from, to, cost)
			b.number()
		}
	}
	anyOf := func(s span) int { return s.first + b.IntN(s.count) }
	for level, own := range tiers {
		aim := func(percentUp int) tier {
			if b.chance(percentUp) {
				return tiers[max(0, level-1)]
			}
			return own
		}
		for i := range own.users.count {
			for range b.between(1, 2) {
				grant(own.users.first+i, anyOf(aim(1).groups), "MemberOf", 3)
			}
		}
		for i := range own.groups.count {
			for range b.oneOf(0, 1, 1, 2, 6) {
				grant(own.groups.first+i, anyOf(aim(5).computers), "AdminTo", 2)
			}
			if b.chance(30) {
				target := aim(10)
				grant(own.groups.first+i, b.oneOf(anyOf(target.groups), anyOf(target.users)), "GenericAll", 4)
			}
		}
		for i := range own.computers.count {
			for range b.oneOf(0, 0, 1, 1, 2) {
				grant(own.computers.first+i, anyOf(aim(5).users), "HasSession", 1)
			}
		}
	}
	admins, staff := tiers[0].users, tiers[2].users
	for _, i := range b.Perm(admins.count)[:max(1, admins.count/3)] {
		grant(admins.first+i, 0, "MemberOf", 1)
		b.edges[len(b.edges)-1].Cost = logic.Inf
	}
	b.atoms["da"], b.atoms["owned"] = []logic.State{0}, nil
	for i := range staff.count {
		b.mark("user", staff.first+i)
		if b.chance(10) {
			b.mark("owned", staff.first+i)
		}
	}
	b.states = len(kinds)
	b.more.StateAttributes, b.more.EdgeAttributes = logic.Table{"kind": kinds}, logic.Table{"label": labels}
	for s, next := range b.successors() {
		if next == nil {
			b.loop(s)
		}
	}
}

func patchedDirectory(b *sketch, n int) {
	directory(b, n)
	fixes := map[string]int32{}
	for _, e := range b.edges {
		if e.Cost != logic.Inf {
			b.need(e, fmt.Sprint("fix", b.IntN(max(8, n/20))), 2, 9, fixes)
		}
	}
}

// exploits draws the hosts, then the weaknesses, which are facts that can be removed, and then the exploits. Each needs
// a foothold on an earlier host, often a second one, and a weakness.
func exploits(b *sketch, n int) {
	hosts, weaknesses := max(12, n/5), max(6, n/10)
	gates, prices := make([]logic.Gate, hosts), make([]logic.Cost, hosts)
	for range weaknesses {
		gates, prices = append(gates, logic.FactGate), append(prices, logic.Cost(b.between(1, 9))*logic.Unit)
	}
	premise := func(from, to int) {
		b.edges = append(b.edges, logic.Edge{From: logic.State(from), To: logic.State(to), Cost: logic.Inf})
	}
	for host := 1; host < hosts; host++ {
		foothold := func() int { return max(0, host-b.between(1, max(4, hosts/5))) }
		for range b.between(2, 5) {
			exploit, first, second := len(gates), foothold(), foothold()
			gates, prices = append(gates, logic.AndGate), append(prices, 0)
			premise(first, exploit)
			if b.IntN(3) == 0 && second != first {
				premise(second, exploit)
			}
			premise(hosts+b.IntN(weaknesses), exploit)
			premise(exploit, host)
		}
		if host >= hosts-max(1, hosts/20) {
			b.mark("goal", host)
		}
	}
	b.states, b.more.Gates, b.more.RemovalCosts = len(gates), gates, prices
	for s := range b.states {
		b.loop(s)
	}
}

// maxSites is the size of a backbone that is drawn in a second or two, since that takes quadratic time.
const maxSites = 20_000

// backbone draws sites in a square, and calls connect with each and the earlier sites that are nearest to it.
func (b *sketch) backbone(n int, connect func(sites []point, site int, nearest []int)) {
	const most = 5
	sites := b.points(n)
	b.states, b.more.Undirected = n, true
	for site := 1; site < n; site++ {
		byDistance := func(s, t int) int {
			return cmp.Compare(sites[site].squaredDistance(sites[s]), sites[site].squaredDistance(sites[t]))
		}
		var nearest []int
		for other := range site {
			if len(nearest) < most || byDistance(other, nearest[most-1]) < 0 {
				rank, _ := slices.BinarySearchFunc(nearest, other, byDistance)
				nearest = slices.Insert(nearest, rank, other)
				nearest = nearest[:min(most, len(nearest))]
			}
		}
		connect(sites, site, nearest)
	}
}

// link adds both directions of an undirected edge, and returns one.
func (b *sketch) link(s, t, cost int, absent bool) logic.Edge {
	b.edge(s, t, cost)
	e := b.number()
	e.Link, e.Absent = true, absent
	back := *e
	back.From, back.To = e.To, e.From
	b.edges = append(b.edges, back)
	return back
}

// ducts lays the links whose middles lie in one cell of a grid in the same duct.
func ducts(b *sketch, n int) {
	cell, indices := root(2*side*side/int64(n)), map[string]int32{}
	b.backbone(n, func(sites []point, site int, nearest []int) {
		for _, other := range nearest[:min(len(nearest), b.between(3, 4))] {
			p, q := sites[site], sites[other]
			duct := fmt.Sprintf("duct%d_%d", (p.x+q.x)/2/cell, (p.y+q.y)/2/cell)
			b.need(b.link(other, site, b.between(2, 5), false), duct, 6, 12, indices)
		}
	})
}

// build gives each site one or two links, and offers three more at prices that grow with their length.
func build(b *sketch, n int) {
	spacing := root(side * side / int64(n))
	b.backbone(n, func(sites []point, site int, nearest []int) {
		built := b.oneOf(1, 1, 2)
		for rank, other := range nearest[:min(len(nearest), built+3)] {
			var price int64
			if rank >= built {
				price = 2 + 10*root(sites[site].squaredDistance(sites[other]))/spacing
			}
			b.link(other, site, 1, rank >= built)
			b.more.AddCosts = append(b.more.AddCosts, logic.Cost(price)*logic.Unit)
		}
	})
	b.more.AbsentCost = logic.Inf
}
