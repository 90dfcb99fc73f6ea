<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>
<row r="1"><c r="A1" t="inlineStr"><is><t>id</t></is></c><c r="B1" t="inlineStr"><is><t>text</t></is></c></row>
<row r="2"><c r="A2" t="inlineStr"><is><t>D-1</t></is></c><c r="B2" t="inlineStr"><is><t>The 0.2 µm filter leaked at 37 °C.</t></is></c></row>
<row r="3"><c r="A3" t="inlineStr"><is><t>D-2</t></is></c><c r="B3" t="inlineStr"><is><t>The sample was taken two hours late.</t></is></c></row>
</sheetData></worksheet>
