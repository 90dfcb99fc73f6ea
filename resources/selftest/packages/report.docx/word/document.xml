<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
<w:body><w:p><w:r><w:t>The 0.2 µm filter leaked at 37 °C.</w:t></w:r></w:p></w:body>
</w:document>
