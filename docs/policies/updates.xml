<?xml version="1.0" encoding="UTF-8"?>
<gupdate xmlns="http://www.google.com/update2/response" protocol="2.0">
  <app appid="EXTENSION_ID">
    <updatecheck codebase="file:///opt/hateblur/chrome.crx" version="0.2.0" />
  </app>
</gupdate>
