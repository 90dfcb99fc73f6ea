<office:document-content xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0" xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0">
<office:body><office:spreadsheet><table:table table:name="List">
<table:table-row><table:table-cell office:value-type="string"><text:p>id</text:p></table:table-cell><table:table-cell office:value-type="string"><text:p>text</text:p></table:table-cell></table:table-row>
<table:table-row><table:table-cell office:value-type="string"><text:p>D-1</text:p></table:table-cell><table:table-cell office:value-type="string"><text:p>The 0.2 µm filter leaked at 37 °C.</text:p></table:table-cell></table:table-row>
<table:table-row><table:table-cell office:value-type="string"><text:p>D-2</text:p></table:table-cell><table:table-cell office:value-type="string"><text:p>The sample was taken two hours late.</text:p></table:table-cell></table:table-row>
</table:table></office:spreadsheet></office:body>
</office:document-content>
