@echo off
rem Runs the command line from an unpacked archive. It has not been tested on Windows.
rem JAVA_HOME picks the Java, and MULLION_JAVA_OPTS adds options to it.
setlocal
set "MULLION_JAVA=java"
if defined JAVA_HOME set "MULLION_JAVA=%JAVA_HOME%\bin\java"
"%MULLION_JAVA%" -Dsun.misc.unsafe.memory.access=allow -XX:MaxRAMPercentage=50 %MULLION_JAVA_OPTS% -jar "%~dp0lib\mullion-cli.jar" %*
exit /b %ERRORLEVEL%
