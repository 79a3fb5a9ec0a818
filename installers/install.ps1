# Installs or upgrades linecut for this user, on Windows. `linecut install` does all but make the environment.
Set-StrictMode -Version 3
$ErrorActionPreference = 'Stop'

function Invoke-Program {
    $name, $arguments = $args
    & $name @arguments
    if ($LASTEXITCODE) { exit $LASTEXITCODE }
}

$program = Join-Path $env:LOCALAPPDATA 'linecut\program'
New-Item -ItemType Directory -Force -Path $program | Out-Null
Copy-Item -LiteralPath (Join-Path $PSScriptRoot 'uninstall.ps1') -Destination $program

$env:PATH += [IO.Path]::PathSeparator + (Join-Path $program 'uv')
if (-not (Get-Command uv -ErrorAction SilentlyContinue)) {
    Write-Output 'Fetching uv, which brings its own Python.'
    $script = Join-Path $program 'get-uv.ps1'
    Invoke-WebRequest -UseBasicParsing -Uri 'https://astral.sh/uv/install.ps1' -OutFile $script
    $env:UV_UNMANAGED_INSTALL = Join-Path $program 'uv'
    Invoke-Program powershell -NoProfile -ExecutionPolicy Bypass -File $script
}

$env:UV_PYTHON_INSTALL_DIR = Join-Path $program 'python'
$environment = Join-Path $program 'environment'
$python = Join-Path $environment 'Scripts\python.exe'
# An x64 Python of uv's own: some libraries have no wheels for Windows on Arm.
Invoke-Program uv venv --quiet --no-project --allow-existing --managed-python --python cpython-3.12-windows-x86_64-none $environment
Write-Output "Installing linecut in $program"
Set-Location -LiteralPath (Split-Path -Parent $PSScriptRoot)
# From an older install.
Invoke-Program uv pip uninstall --quiet --python $python --requirement installers/unused.txt
$lean = '--requirement', 'installers/libraries.txt', '--override', 'installers/unused.txt'
$afresh = '--reinstall-package', 'opencv-python-headless', '--reinstall-package', 'linecut'
Invoke-Program uv pip install --quiet --python $python @lean @afresh ".[$env:LINECUT_EXTRAS]"
Invoke-Program $python -I -m linecut_app install
Write-Output "To remove it, run $(Join-Path $program 'uninstall.ps1') with PowerShell."
