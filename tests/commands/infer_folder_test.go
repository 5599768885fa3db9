package commands

import (
	"fmt"
	"strings"
	"testing"
)

func lines(from, to int, format string) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		text.WriteString(strings.ReplaceAll(format, "#", fmt.Sprint(i)) + "\n")
	}
	return text.String()
}

func TestInferSortsAFolderIntoTables(t *testing.T) {
	p := newProject(t)
	for day := 1; day <= 3; day++ {
		write := func(path, content string) {
			p.Write("landing/"+strings.ReplaceAll(path, "@", fmt.Sprint(day)), strings.ReplaceAll(content, "@", fmt.Sprint(day)))
		}
		write("crm/customers_2025-03-0@.csv", "Customer ID,Name,Balance\n"+lines(day, day+9, `#,N# ,"($#,200.50)"`)+"Total,,5\n")
		write("crm/orders_2025030@.csv", "# exported\norder_id||line_no||updated_at||opens\n"+lines(1, 4, "@||#||17356896@#||09:3#"))
		write("lake/products/dt=2025-03-0@/part-00000-4f44561f-0dda-41dc-8c55-cbd29389e6a@-c000.csv", "sku,price\n"+lines(0, 5, "S#,#.5"))
		write("lake/products/dt=2025-03-0@/part-00001-ed17a02c-fda3-416a-8737-bfe1bb702ba@-c000.csv", "sku,price\n"+lines(5, 9, "S#,#.5"))
		write("lake/products/dt=2025-03-0@/_SUCCESS", "")
		write("metrics/2025/03/0@/data.jsonl", lines(0, 5, `{"day": "2025-03-0@", "product_id": #, "sold": @#}`))
	}
	p.Write("landing/stores/north/sales.csv", "id,amount,note\n1,5,a\\,b\n")
	p.Write("landing/stores/south/sales.csv", "id,amount,note\n1,6,x\n")
	p.Write("landing/stock.txt", "ID   ITEM       DAY\n0001 Oak wood   20250131\n0002 Pine       20250201\n")
	p.Write("landing/Rates Jan 2025.csv", "a,b\n1,2,\n3,4,\n")
	p.Write("landing/visits.csv", "page,seconds,source\n"+lines(1, 6, "p#,#")+"q,1,ad\n")
	p.Write("landing/README.md", "not data")

	mustHave(t, p.Exits(1, "infer", "landing").Stderr, "8 tables", "--write")
	p.Call("infer", "landing", "--write")
	for table, parts := range map[string][]string{
		"customers": {`"crm/customers_{file_date}.csv"`, "write: overwrite", "snapshot_at: file_date", "footer_starts: Total", `clean: [{strip: "$"}, accounting]`, "clean: [trim]"},
		"orders":    {`delimiter: "||"`, `comment: "#"`, "business_key: [order_id, line_no]", "format: epoch_s", "opens, type: time", "order_by: updated_at"},
		"products":  {`"lake/products/dt=*/*.csv"`, "snapshot: folder", "snapshot_at: dt", "business_key: sku"},
		"metrics":   {"business_key: [day, product_id]"},
		"sales":     {`"stores/{folder}/sales*.csv"`, "escape:", "business_key: [folder, id]"},
		"stock":     {"format: fixed", `name: item, type: string, from: "6-16"`, `format: "%Y%m%d"`},
		"rates":     {`path: "Rates *.csv"`, "trailing_delimiter: true", "name: b,"},
		"visits":    {"short_rows: pad", "name: source,"},
	} {
		mustHave(t, p.Read("specs/"+table+".yaml"), append(parts, "loads with no rejects")...)
	}
	p.Call("generate")
	p.Call("run")

	p.Write("specs/stock.yaml", "mine")
	mustHave(t, p.Exits(1, "infer", "landing/stock.txt", "--write").Stderr, "exists")
	if kept := p.Read("specs/stock.yaml"); kept != "mine" {
		t.Errorf("the spec was replaced by:\n%s", kept)
	}
}

func TestInferSaysWhatWillNotLoad(t *testing.T) {
	p := newProject(t)
	p.Write("landing/parts/acme.csv", "id,v\n1.23457E+15,a\nx2,b\nx3,c,surplus\nx4,d\n")
	spec := p.Call("infer", "landing/parts").Stdout
	mustHave(t, spec, `"parts/`, "rounded by a spreadsheet", "row 3 of parts/acme.csv")
	if strings.Contains(spec, "no rejects") {
		t.Errorf("the spec claims too much:\n%s", spec)
	}
}

func TestInferGoesOnPastFilesItCannotRead(t *testing.T) {
	p := newProject(t)
	p.Write("landing/dump/a.tsv", "account_id\tnote\n1.23457E+15\tone\\ntwo\n2\t\\N\n")
	p.Write("landing/other/a.tbl", "1|2|\n")
	p.Write("landing/other/b.parquet", "PAR1")
	result := p.Call("infer", "landing")
	mustHave(t, result.Stderr, "left out landing/other/a.tbl", "left out landing/other/b.parquet")
	mustHave(t, result.Stdout, "rounded by a spreadsheet", "source.escape")
}

func TestInferProposesChildren(t *testing.T) {
	p := newProject(t)
	p.Write("landing/shop/1.jsonl", `{"id":1,"tags":["a"],"items":[{"id":7,"price":1.5,"parts":[{"n":1},{"n":2}]}]}`+"\n"+`{"id":2,"items":[]}`+"\n")
	p.Call("infer", "landing/shop", "--write")
	mustHave(t, p.Read("specs/shop.yaml"), "loads with no rejects", "{name: tags, type: json}", "table: shop_items_parts")
	p.Call("generate")
	p.Call("run")
	p.Want("shop_items", "id,items_index,id_2,price", "1,1,7,1.50")
	p.Want("shop_items_parts", "parts_index,n", "1,1", "2,2")
}
